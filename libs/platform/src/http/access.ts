import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { MAX_REQUEST_BYTES } from '#contracts';

export interface Refusal {
  status: number;
  message: string;
  headers?: Record<string, string>;
}

export const TOO_LARGE = `the request is larger than the limit of ${MAX_REQUEST_BYTES / 2 ** 20} MB: send it in parts`;
const OPEN_PATHS = ['/healthz', '/readyz'];

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d{1,3}){3}|::1|\[::1\])$/i.test(host);
}

/** A browser cannot be told to send a bearer token, but it asks its user for a Basic password. */
function presentedToken({ headers }: IncomingMessage): string {
  const [, scheme = '', credentials = ''] = /^(\w+) +(.*)$/.exec(headers.authorization ?? '') ?? [];
  if (scheme.toLowerCase() !== 'basic') return credentials;
  return Buffer.from(credentials, 'base64')
    .toString()
    .replace(/^[^:]*:/, '');
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Browsers say where a request comes from. Other clients say nothing, and are not led by a page. */
function isFromAnotherSite({ headers }: IncomingMessage): boolean {
  const site = headers['sec-fetch-site'];
  if (site) return site !== 'same-origin' && site !== 'none';
  return headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== headers.host;
}

/** Why a request may not go on, or undefined if it may. */
export function refusalOf(request: IncomingMessage, token: string | undefined): Refusal | undefined {
  const { method, url = '', headers } = request;
  if (OPEN_PATHS.includes(url.split('?')[0])) return undefined;
  if (token && !timingSafeEqual(digest(presentedToken(request)), digest(token))) {
    return {
      status: 401,
      message:
        'this server needs its API token: send "Authorization: Bearer TOKEN" or, in a browser, give it as the password',
      headers: { 'www-authenticate': 'Basic realm="Zhaiyao: any user name, and the API token as password"' },
    };
  }
  // A page could otherwise point its own host name at 127.0.0.1, and read the answers.
  if (!token && !isLoopback((headers.host ?? '').replace(/:\d+$/, ''))) {
    return {
      status: 403,
      message: 'without an API token, this server answers only to localhost and 127.0.0.1',
    };
  }
  if (method !== 'GET' && method !== 'HEAD' && isFromAnotherSite(request)) {
    return { status: 403, message: 'a page of another site may not send to this server' };
  }
  if (Number(headers['content-length']) > MAX_REQUEST_BYTES) return { status: 413, message: TOO_LARGE };
  return undefined;
}
