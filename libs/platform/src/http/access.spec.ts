import { expect, it } from 'vitest';
import { refusalOf } from './access.js';

const basic = (credentials) => `Basic ${Buffer.from(credentials).toString('base64')}`;

it.each([
  ['a local client', undefined, 'POST /v1/posts', {}, undefined],
  ['a local client on IPv6', undefined, 'GET /', { host: '[::1]:3000' }, undefined],
  ['another host name', undefined, 'GET /v1/summaries', { host: '127.0.0.1.example.com:3000' }, 403],
  ['its own page', undefined, 'POST /v1/posts', { origin: 'http://localhost:3000' }, undefined],
  ['a page on another port', undefined, 'POST /v1/posts', { 'sec-fetch-site': 'same-site' }, 403],
  ['a sandboxed page', undefined, 'POST /v1/posts', { origin: 'null' }, 403],
  ['a link from another site', undefined, 'GET /', { 'sec-fetch-site': 'cross-site' }, undefined],
  ['no token', 's:cret', 'GET /metrics', {}, 401],
  ['a wrong token', 's:cret', 'GET /', { authorization: 'Bearer s' }, 401],
  [
    'the token, by any host name',
    's:cret',
    'GET /',
    { authorization: 'Bearer s:cret', host: 'example.com' },
    undefined,
  ],
  ['the token as a password', 's:cret', 'GET /', { authorization: basic('me:s:cret') }, undefined],
  [
    'a remembered password, from another site',
    's',
    'POST /v1/posts',
    { authorization: basic(':s'), origin: 'https://example.com' },
    403,
  ],
  ['a probe with no token', 's:cret', 'GET /readyz', { host: '10.0.0.5' }, undefined],
])('%s', (_name, token, line, headers, status) => {
  const [method, url] = line.split(' ');
  expect(refusalOf({ method, url, headers: { host: 'localhost:3000', ...headers } }, { token })?.status).toBe(
    status,
  );
});

const tokens = { token: 'writes', readToken: 'r+e/a&ds=' };
const asReader = { authorization: `Bearer ${tokens.readToken}` };

it.each([
  ['GET /v1/summaries?q=x', asReader, undefined],
  ['HEAD /', { authorization: basic(`me:${tokens.readToken}`) }, undefined],
  ['POST /v1/preview', asReader, undefined],
  ['POST /v1/summarize?', asReader, undefined],
  ['POST /v1/posts', asReader, 403],
  ['POST /v1/replays?/v1/preview', asReader, 403],
  ['POST /v1/preview/../replays', asReader, 403],
  ['DELETE /v1/preview', asReader, 403],
  ['PATCH /v1/a-route-of-tomorrow', asReader, 403],
  ['POST /v1/posts', { authorization: 'Bearer writes' }, undefined],
  ['GET /v1/watches/a/feed.xml', asReader, undefined],
  ['GET /v1/watches/a/feed.xml', {}, 401],
  ['GET /v1/watches/a/feed.xml?token=r+e/a%26ds=', {}, undefined],
  ['GET /v1/watches/a/feed.xml?token=%', {}, 401],
  ['GET /v1/watches/a/feed.xml?token=writes', {}, 401],
  ['DELETE /v1/watches/a/feed.xml?token=r+e/a%26ds=', {}, 403],
  ['GET /v1/summaries?token=r+e/a%26ds=', {}, 401],
])('with a read token: %s %j', (line, headers, status) => {
  const [method, url] = line.split(' ');
  expect(refusalOf({ method, url, headers }, tokens)?.status).toBe(status);
});

it("keeps a feed's token from the routes", () => {
  const url = `/v1/watches/a/feed.xml?token=${encodeURIComponent(tokens.readToken)}&limit=5`;
  const request = { method: 'GET', url, headers: {} };
  expect(refusalOf(request, tokens)).toBeUndefined();
  expect(request.url).toBe('/v1/watches/a/feed.xml?limit=5');
});
