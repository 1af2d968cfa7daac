import { expect, it } from 'vitest';
import { readRequestBody } from './request-body.js';

const read = (body, ndjson = false) => readRequestBody(Buffer.from(body), { ndjson, source: 'mine' });

it.each([
  ['one post over several lines', '{\n"text": "一"\n}', ['一']],
  ['an array after a byte-order mark', '\uFEFF[{"text": "一"}, {"text": "二"}]', ['一', '二']],
  ['JSON Lines with CRLF and a blank line', '{"text": "一"}\r\n\r\n{"text": "二"}\r\n', ['一', '二']],
])('reads %s', (_name, body, texts) => {
  const { posts, receipt } = read(body);
  expect(posts).toMatchObject(texts.map((text) => ({ text, source: 'mine' })));
  expect(receipt).toEqual({ accepted: texts.length, rejected: [], warnings: [] });
});

it('names each bad line, and goes on', () => {
  const { receipt } = read('{oops\n\n{"text": ""}\n{"text": "一", "created_at": "soon"}', true);
  expect(receipt).toMatchObject({
    accepted: 1,
    rejected: [
      { index: 0, line: 1, reason: expect.stringContaining('not JSON') },
      { index: 1, line: 3, reason: 'text is empty' },
    ],
    warnings: [{ index: 2, line: 4, reason: expect.stringContaining('no date') }],
  });
});

it.each([
  ['', /empty/],
  ['[{"text": "一"},\n{"text"', /not JSON/],
  [[0xc4, 0xe3, 0xba, 0xc3], /not UTF-8/],
  [`[${'1,'.repeat(100_000)}1]`, /100,000 posts/],
])('refuses a body that cannot be read (%#)', (body, cause) => {
  expect(() => read(body)).toThrow(cause);
});
