import { expect, it } from 'vitest';
import { readRequestBody } from './request-body.js';

const read = (body, ndjson = false) => readRequestBody(body, { ndjson, source: 'mine' });
const DEEP = '['.repeat(100);

it.each([
  ['one post over several lines', '{\n"text": "一"\n}', ['一']],
  ['an array over several lines', ' [{"text": "一\\"],"},\n{"text": "二", "a": [{}]}\n]\n', ['一"],', '二']],
  ['an empty array', '[ ]', []],
  ['JSON Lines with CRLF and a blank line', '{"text": "一"}\r\n\r\n{"text": "二"}\r\n', ['一', '二']],
])('reads %s', async (_name, body, texts) => {
  const { posts, receipt } = await read(body);
  expect(posts).toMatchObject(texts.map((text) => ({ text, source: 'mine' })));
  expect(receipt).toEqual({ accepted: texts.length, rejected: [], warnings: [] });
});

it('names each bad line, and goes on', async () => {
  const { receipt } = await read(
    `{oops\n\n{"text": ""}\n{"text": "一", "created_at": "soon"}\n${DEEP}`,
    true,
  );
  expect(receipt).toMatchObject({
    accepted: 1,
    rejected: [
      { index: 0, line: 1, reason: expect.stringContaining('not JSON') },
      { index: 1, line: 3, reason: 'text is empty' },
      { index: 3, line: 5, reason: expect.stringContaining('nesting') },
    ],
    warnings: [{ index: 2, line: 4, reason: expect.stringContaining('no date') }],
  });
});

it('limits the values of each post, not of all together, and lets other work run meanwhile', async () => {
  const post = { text: '一', other: Array(150_000).fill(0) };
  let hasRun = false;
  setImmediate(() => (hasRun = true));
  const { receipt } = await read(JSON.stringify(Array(12).fill(post)));
  expect([receipt.accepted, hasRun]).toEqual([12, true]);
});

it.each([
  ['', false, /empty/],
  ['\n\n', true, /empty/],
  ['[{"text": "一"},\n{"text"', false, /not JSON/],
  ['[{"text": "一"},]', false, /index 1 is not JSON/],
  ['[{"text": "一"}] x', false, /not JSON/],
  [`[{"text": "一"}, ${DEEP}`, false, /index 1.*nesting/],
  [DEEP, true, /nesting/],
  [`[${'1,'.repeat(100_000)}1]`, false, /100,000 posts/],
  ['1\n'.repeat(100_001), true, /100,000 posts/],
])('refuses a body that cannot be read (%#)', async (body, ndjson, cause) => {
  await expect(read(body, ndjson)).rejects.toThrow(cause);
});
