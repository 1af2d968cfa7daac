import { STATUS_CODES } from 'node:http';
import { EnvHttpProxyAgent, fetch, type Response } from 'undici';
import { decodeFeed } from './decode-feed.js';
import type { FeedAddress } from './feed-address.js';

export const MAX_FEED_BYTES = 16 * 1024 * 1024;

export interface Validators {
  etag: string | null;
  lastModified: string | null;
}

export class FeedRefusedError extends Error {
  readonly retryAfterSeconds: number;

  constructor({ status, headers }: Response) {
    // The server's own words may repeat the address.
    super(`HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim());
    const retryAfter = headers.get('retry-after') ?? '';
    this.retryAfterSeconds = Number(retryAfter) || (Date.parse(retryAfter) - Date.now()) / 1000 || 0;
  }
}

async function readBody(response: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  // Counted after decompression, since Content-Length may be absent or false.
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_FEED_BYTES) throw new Error('the feed is larger than the limit of 16 MB');
    chunks.push(chunk);
  }
  return decodeFeed(Buffer.concat(chunks), response.headers.get('content-type'));
}

/** Follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY. Many proxies allow a tunnel only for https. */
function proxyAgent(): EnvHttpProxyAgent {
  try {
    return new EnvHttpProxyAgent({ proxyTunnel: false });
  } catch {
    throw new Error('HTTP_PROXY and HTTPS_PROXY must be addresses such as http://HOST:PORT');
  }
}

/** The feed's text, or undefined when it has not changed. */
export async function fetchFeed(
  { url, authorization }: FeedAddress,
  { etag, lastModified }: Validators,
  signal: AbortSignal,
): Promise<({ body: string } & Validators) | undefined> {
  const dispatcher = proxyAgent();
  try {
    const response = await fetch(url, {
      dispatcher,
      signal,
      headers: {
        'user-agent': 'zhaiyao',
        accept: 'application/rss+xml, application/atom+xml, application/feed+json, */*;q=0.5',
        ...(authorization && { authorization }),
        ...(etag && { 'if-none-match': etag }),
        ...(lastModified && { 'if-modified-since': lastModified }),
      },
    });
    if (!response.ok) {
      await response.body?.cancel();
      if (response.status === 304) return undefined;
      throw new FeedRefusedError(response);
    }
    const { headers } = response;
    return {
      body: await readBody(response),
      etag: headers.get('etag'),
      lastModified: headers.get('last-modified'),
    };
  } finally {
    await dispatcher.destroy();
  }
}
