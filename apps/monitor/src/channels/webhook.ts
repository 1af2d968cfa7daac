import { createHmac } from 'node:crypto';
import { postJson } from './post-json.js';
import type { Transport } from './transport.js';

/** The headers of standardwebhooks.com, whose libraries write a key as whsec_ and its base64. */
function headersOf(id: string, body: string, secret?: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const headers = { 'webhook-id': id, 'webhook-timestamp': timestamp };
  if (!secret) return headers;
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice('whsec_'.length), 'base64') : secret;
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { ...headers, 'webhook-signature': `v1,${signature}` };
}

export const webhook = (url: URL, secret?: string): Transport => ({
  intervalSeconds: 0,
  fits: () => true,
  async send(message, signal) {
    const body = JSON.stringify({ ...message, language: undefined });
    await postJson(url, body, signal, headersOf(message.id, body, secret));
  },
});
