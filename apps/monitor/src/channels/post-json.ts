import { unescape } from 'node:querystring';
import { EnvHttpProxyAgent, request } from 'undici';
import { SendError } from './transport.js';

const MAX_ANSWER_BYTES = 65_536;
const LONGEST_PAUSE_SECONDS = 3600;

function refusalOf(status: number, retryAfter = ''): SendError {
  const asked = Number(retryAfter) || (Date.parse(retryAfter) - Date.now()) / 1000 || 0;
  const redirect = status >= 300 && status < 400 ? ': a redirect is not followed' : '';
  return new SendError(`HTTP ${status}${redirect}`, {
    refused: status === 413,
    pauseSeconds: Math.min(asked, LONGEST_PAUSE_SECONDS),
  });
}

/** Gives the start of a 2xx answer. Follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY, as feeds do. */
export async function postJson(
  url: URL,
  body: string,
  signal: AbortSignal,
  headers: Record<string, string> = {},
): Promise<string> {
  const login = url.username && Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64');
  const dispatcher = new EnvHttpProxyAgent({ proxyTunnel: false });
  try {
    const answer = await request(url.origin + url.pathname + url.search, {
      method: 'POST',
      dispatcher,
      signal,
      body,
      headers: {
        'content-type': 'application/json; charset=utf-8',
        'user-agent': 'zhaiyao',
        ...(login && { authorization: `Basic ${login}` }),
        ...headers,
      },
    });
    let start = Buffer.alloc(0);
    for await (const chunk of answer.body as AsyncIterable<Buffer>) {
      start = Buffer.concat([start, chunk]);
      if (start.length > MAX_ANSWER_BYTES) break;
    }
    if (answer.statusCode >= 300)
      throw refusalOf(answer.statusCode, answer.headers['retry-after']?.toString());
    return start.toString();
  } finally {
    await dispatcher.destroy();
  }
}
