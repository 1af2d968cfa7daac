import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { unescape } from 'node:querystring';
import { MAX_REQUEST_BYTES } from '#contracts';

export interface Refusal {
  status: number;
  message: string;
  headers?: Record<string, string>;
}

export interface Tokens {
  token?: string;
  readToken?: string;
}

export const TOO_LARGE = `the request is larger than the limit of ${MAX_REQUEST_BYTES / 2 ** 20} MB: send it in parts`;
const OPEN_PATHS = ['/healthz', '/readyz'];
/** The routes that are POSTs and store nothing. Any other, of today or added later, is closed to the read token. */
const READING_POSTS = ['/v1/preview', '/v1/summarize'];
const WATCH_FEED = /^\/v1\/watches\/[^/]+\/feed\.xml$/;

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
const matches = (presented: string, token: string | undefined): boolean =>
  token !== undefined && timingSafeEqual(digest(presented), digest(token));

/**
 * Most feed readers can be given only an address, so a watch's feed also takes `?token=`. It is cut out of the
 * address here, so that no route or log sees it.
 */
function takeFeedToken(request: IncomingMessage): string {
  const [path, ...query] = (request.url ?? '').split('?');
  if (!WATCH_FEED.test(path)) return '';
  const parameters = query.join('?').split('&');
  const given = parameters.find((parameter) => parameter.startsWith('token='));
  if (given === undefined) return '';
  const others = parameters.filter((parameter) => !parameter.startsWith('token='));
  request.url = others.length > 0 ? `${path}?${others.join('&')}` : path;
  // Not URLSearchParams, which would make a space of a token's +.
  return unescape(given.slice('token='.length));
}

/** Browsers say where a request comes from. Other clients say nothing, and are not led by a page. */
function isFromAnotherSite({ headers }: IncomingMessage): boolean {
  const site = headers['sec-fetch-site'];
  if (site) return site !== 'same-origin' && site !== 'none';
  return headers.origin !== undefined && headers.origin.replace(/^https?:\/\//, '') !== headers.host;
}

export const mayWrite = (request: IncomingMessage, token: string | undefined): boolean =>
  !token || matches(presentedToken(request), token);

/** Why a request may not go on, or undefined if it may. */
export function refusalOf(request: IncomingMessage, { token, readToken }: Tokens): Refusal | undefined {
  const { method, url = '', headers } = request;
  const [path] = url.split('?');
  if (OPEN_PATHS.includes(path)) return undefined;
  const [presented, inAddress] = [presentedToken(request), takeFeedToken(request)];
  const isWriter = mayWrite(request, token);
  // Addresses end up in proxies' logs and readers' accounts, so the token that writes is never taken from one.
  if (!isWriter && !matches(presented, readToken) && !matches(inAddress, readToken)) {
    return {
      status: 401,
      message: WATCH_FEED.test(path)
        ? "this feed needs the server's read token (--read-token): end its address with ?token=READ_TOKEN"
        : 'this server needs its API token: send "Authorization: Bearer TOKEN" or, in a browser, give it as the password',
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
  const isGet = method === 'GET' || method === 'HEAD';
  if (!isGet && isFromAnotherSite(request)) {
    return { status: 403, message: 'a page of another site may not send to this server' };
  }
  if (!isGet && !isWriter && !(method === 'POST' && READING_POSTS.includes(path))) {
    return { status: 403, message: "this token only reads: a change needs the server's API token (--token)" };
  }
  if (Number(headers['content-length']) > MAX_REQUEST_BYTES) return { status: 413, message: TOO_LARGE };
  return undefined;
}
