import { once } from 'node:events';
import { request } from 'node:http';
import { brotliCompressSync, constants, deflateSync, gzipSync } from 'node:zlib';
import { Body, Controller, Get, Module, Post } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ApiQuery } from '@nestjs/swagger';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { checkRequests } from './check-requests.js';
import { STALL_SECONDS } from './read-body.js';

const MB = 2 ** 20;
const COMPRESSORS = {
  identity: (text) => text,
  gzip: gzipSync,
  deflate: deflateSync,
  br: (text) => brotliCompressSync(text, { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } }),
};

// Tests are compiled without decorator syntax.
class EchoController {
  echo(body) {
    return { body };
  }
  search() {}
}
class EchoModule {}
const member = (name) => [EchoController.prototype, name, { value: EchoController.prototype[name] }];
Body()(EchoController.prototype, 'echo', 0);
Post('v1/echo')(...member('echo'));
Get(['v1/search', 'page'])(...member('search'));
ApiQuery({ name: 'author' })(...member('search'));
Controller()(EchoController);
Module({ controllers: [EchoController] })(EchoModule);

let app, url;

beforeAll(async () => {
  app = await NestFactory.create(EchoModule, {
    bodyParser: false,
    logger: false,
    forceCloseConnections: true,
  });
  checkRequests(app);
  await app.listen(0, '127.0.0.1');
  url = await app.getUrl();
});
afterAll(() => app.close());

async function post(body, encoding = 'identity', query = '') {
  const headers = { 'content-encoding': encoding };
  const response = await fetch(`${url}/v1/echo${query}`, { method: 'POST', body, headers });
  return { status: response.status, ...(await response.json()) };
}

/** Sends the start of a body, and leaves the request open. */
async function open(start) {
  const upload = request(`${url}/v1/echo`, {
    method: 'POST',
    agent: false,
    headers: { connection: 'keep-alive' },
  });
  const answer = new Promise((resolve) => upload.on('response', resolve).on('error', resolve));
  await new Promise((resolve) => upload.write(start, resolve));
  return { upload, answer };
}

describe.each(Object.entries(COMPRESSORS))('a body in %s', (encoding, compress) => {
  it('is read, without its byte-order mark and with every digit', async () => {
    expect(await post(compress('\uFEFF{"id": 4987654321098765432}'), encoding)).toEqual({
      status: 201,
      body: { id: '4987654321098765432' },
    });
  });

  it.each([
    ['nesting', '['.repeat(MB)],
    ['200,000 values', `[${'{},'.repeat(MB)}{}]`],
    ['16 MB', ' '.repeat(16 * MB + 1)],
  ])('is refused past the limit of %s', async (limit, text) => {
    expect(await post(compress(text), encoding)).toMatchObject({
      status: 413,
      message: expect.stringContaining(limit),
    });
  });
});

it.each([
  ['{oops', 'identity', 400, 'not JSON'],
  [Buffer.from([0xc4, 0xe3, 0xba, 0xc3]), 'identity', 400, 'not UTF-8'],
  [gzipSync('{}').subarray(0, 12), 'gzip', 400, 'unexpected end'],
  ['{}', 'compress', 415, 'use gzip'],
])('says why a body cannot be read (%#)', async (body, encoding, status, cause) => {
  expect(await post(body, encoding)).toMatchObject({ status, message: expect.stringContaining(cause) });
});

it('ends an upload that stalls, and not one that is slow', async ({ onTestFinished }) => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const [stalled, slow] = [await open('['), await open(`[${' '.repeat(2000)}`)];
  await post('{}');
  vi.advanceTimersByTime(STALL_SECONDS * 1000);
  slow.upload.end(']');
  expect(await stalled.answer).toMatchObject({ statusCode: 408, headers: { connection: 'close' } });
  expect(await slow.answer).toMatchObject({ statusCode: 201 });
});

it('takes a body of the largest size while stalled uploads fill the memory', async () => {
  const stalled = [];
  for (let count = 0; count < 7; count++) stalled.push(await open(Buffer.alloc(15 * MB)));
  expect(await post(`{}${' '.repeat(16 * MB - 2)}`)).toEqual({ status: 201, body: {} });
  expect(await stalled[0].answer).toMatchObject({ statusCode: 503, headers: { 'retry-after': '2' } });
  await Promise.all(stalled.map(({ upload }) => once(upload.destroy(), 'close').catch(() => undefined)));
});

it('refuses by name a parameter that a route of the API does not declare', async () => {
  expect(await (await fetch(`${url}/v1/search?author=x&auther=x`)).json()).toMatchObject({
    statusCode: 400,
    message: 'unknown parameter "auther": this route takes author',
  });
  expect(await post('{}', 'identity', '?ids=1')).toMatchObject({ status: 400 });
  for (const route of ['/v1/search?author=x', '/page?lang=zh'])
    expect((await fetch(url + route)).ok).toBe(true);
});
