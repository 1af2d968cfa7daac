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
  expect(refusalOf({ method, url, headers: { host: 'localhost:3000', ...headers } }, token)?.status).toBe(
    status,
  );
});
