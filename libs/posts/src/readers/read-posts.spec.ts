import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, it } from 'vitest';
import { ReadReport } from './read-report.js';

const FIXTURES = join(import.meta.dirname, '../../fixtures');
const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-read-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function read(name, content, settings = {}) {
  const path = join(folder, name);
  if (content !== undefined) writeFileSync(path, content);
  const messages = [];
  const report = new ReadReport((message) => messages.push(message.replaceAll(`${folder}/`, '')));
  const posts = [];
  for await (const { post } of report.read([path], settings)) posts.push(post);
  report.finish();
  return { posts, messages, texts: posts.map(({ text }) => text) };
}

const POSTS = [
  [
    '4987654321098765',
    '【#图书馆开到半夜#】下月起，全市12家公共图书馆将开放至24点。',
    '2024-05-31T10:00:00.000Z',
  ],
  ['9007199254740993', '地铁5号线今天试运行,\n乘客说"比公交快多了"。', '2024-05-31T23:30:00.000Z'],
];
const WITHOUT_AUTHOR = ['weibo-crawler.csv', 'weibo-spider.csv'];

describe.each(readdirSync(FIXTURES).filter((name) => name !== 'cases'))('%s', (name) => {
  const content = readFileSync(join(FIXTURES, name), 'utf8');
  const expected = POSTS.map(([id, text, created_at]) => ({
    ...(!name.endsWith('.txt') && { id }),
    text,
    created_at,
    source: 'default',
    author: WITHOUT_AUTHOR.includes(name) ? null : '江城快报',
  }));

  it.each([
    ['as written', name, content],
    ['gzipped', `${name}.gz`, gzipSync(content)],
    [
      'with a BOM, CRLF and no extension',
      'saved',
      `\ufeff${content.replace('\ufeff', '').replaceAll('\n', '\r\n')}`,
    ],
  ])('is read %s', async (_, saved, bytes) => {
    expect(await read(saved, bytes)).toMatchObject({ posts: expected, messages: [] });
  });
});

it.each([
  ['headlines.csv', 'text,Headline,title\n开通了,新线来了,甲\n停运了,,'],
  ['headlines.jsonl', '{"text": "开通了", "title": "新线来了"}\n{"text": "停运了", "title": "停运"}'],
])('reads the headlines of %s', async (name, content) => {
  expect((await read(name, content)).posts.map(({ headline }) => headline)).toEqual(['新线来了', undefined]);
});

describe('CSV', () => {
  it.each([
    'id, text\n7, "开通了"',
    'ID;Text\n7;开通了\n',
    'id\ttext\n7\t开通了',
    '五月"舆情,\n\n id , TEXT \n,\n\n"7\t",开通了\n,\n',
    'sep=;\nid;text\n"=""7""";开通了\n\ufeffid;text\n',
  ])('reads %j', async (content) => {
    expect(await read('a.csv', content)).toMatchObject({
      posts: [{ id: '7', text: '开通了' }],
      messages: [],
    });
  });

  it('names the line of a bad row, and goes on', async () => {
    const { texts, messages } = await read('a.csv', 'id,text\r\n1,"甲\r\n乙"\r\n2,\r\n3,丁\r\n4,"戊');
    expect(texts).toEqual(['甲\n乙', '丁']);
    expect(messages).toEqual(['a.csv line 4: text is empty', expect.stringContaining('after line 5')]);
  });

  it('asks for a flag where it knows no column, and follows it', async () => {
    const content = '序号,留言\n7,开通了\n';
    expect((await read('a.csv', content)).messages).toEqual([
      expect.stringMatching(/序号,留言.*--text-column/),
    ]);
    expect(await read('a.csv', content, { textColumn: '留言', idColumn: '序号' })).toMatchObject({
      posts: [{ id: '7', text: '开通了' }],
      messages: [],
    });
  });

  it('never garbles GBK', async () => {
    const content = Buffer.concat([Buffer.from('text\n'), Buffer.from('d6d0cec4', 'hex')]);
    expect(await read('a.csv', content)).toMatchObject({
      texts: [],
      messages: [expect.stringContaining('--encoding')],
    });
    expect((await read('a.csv', content, { encoding: 'gbk' })).texts).toEqual(['中文']);
  });
});

describe('JSON', () => {
  it('names each bad line, the first too, and goes on', async () => {
    const { texts, messages } = await read(
      'a.jsonl',
      '{"text": "甲\n{"text": "乙"}\n\n{"text": ""}\n{"text": "丙"}',
    );
    expect(texts).toEqual(['乙', '丙']);
    expect(messages).toEqual([
      expect.stringContaining('line 1: not valid JSON'),
      'a.jsonl line 4: text is empty',
    ]);
  });

  it('keeps the posts before the place where a document breaks off', async () => {
    expect(await read('a.json', '[{"text": "甲"}, {"text": "乙')).toMatchObject({
      texts: ['甲'],
      messages: [expect.stringContaining('after post 1')],
    });
  });

  it('streams a document that is one long line', async () => {
    const weibo = Array.from({ length: 3000 }, (_, id) => ({ id, text: '开通了😀'.repeat(40) }));
    const { posts } = await read('a.json', JSON.stringify({ user: { nickname: '甲' }, weibo }));
    expect(posts).toMatchObject(weibo.map(({ id, text }) => ({ id: String(id), text, author: '甲' })));
  });

  it('quotes the original of a repost that says nothing', async () => {
    const retweet = { screen_name: '甲', text: '地铁今天开通' };
    const posts = [
      { text: '转发微博', retweet },
      { text: '我已经坐过一次了', retweet },
    ];
    expect((await read('a.json', JSON.stringify(posts))).texts).toEqual([
      '转发微博//@甲:地铁今天开通',
      '我已经坐过一次了',
    ]);
  });

  it('keeps a script tag as text, and the source of a plain post', async () => {
    const post = { source: 'news', text: '<script>alert(1)</script> <img src=x onerror=alert(1)>' };
    expect((await read('a.jsonl', JSON.stringify(post))).posts).toMatchObject([post]);
  });
});

describe('JSON past a limit', () => {
  const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);
  const wide = `{"other": [${'0,'.repeat(2_000_000)}0]}`;

  it.each([
    ['nested arrays', nested(7_000_000), 'limit on nesting, 64 levels'],
    ['nested objects', '{"data":'.repeat(100_000), 'limit on nesting, 64 levels'],
    ['too many values outside a list of posts', wide, 'limit of 2,000,000 values'],
  ])('stops a file of %s', async (_name, content, limit) => {
    expect((await read('a.json', content)).messages).toEqual([expect.stringContaining(limit)]);
  });

  it('costs only its line of JSON Lines', async () => {
    const lines = ['{"text": "甲"}', nested(1_000_000), wide, `{"text": "乙", "other": ${nested(63)}}`];
    expect(await read('a.jsonl', lines.join('\n'))).toMatchObject({
      texts: ['甲', '乙'],
      messages: [expect.stringMatching(/line 2.*on nesting/), expect.stringMatching(/line 3.*values/)],
    });
  });

  it('does not count the values of posts that have been read', async () => {
    const post = { text: '甲', other: Array(700_000).fill(0) };
    expect((await read('a.json', JSON.stringify({ posts: [post, post, post] }))).posts).toHaveLength(3);
  });
});

it('reads plain text, one post a line', async () => {
  expect((await read('a.txt', '[置顶]甲,乙\n\n内容\n')).texts).toEqual(['[置顶]甲,乙', '内容']);
});

it('warns once of the dates that need --crawled-at', async () => {
  const content = 'text,date\n甲,5分钟前\n乙,5月31日 23:54\n';
  expect((await read('a.csv', content)).messages).toEqual([
    expect.stringMatching(/2 posts.*--crawled-at.*line 2/),
  ]);
  const { posts } = await read('a.csv', content, { crawledAt: new Date('2024-06-01T00:05Z') });
  expect(posts.map(({ created_at }) => created_at)).toEqual([
    '2024-06-01T00:00:00.000Z',
    '2024-05-31T15:54:00.000Z',
  ]);
});

it.each([
  ['missing.csv', undefined, 'no such file'],
  ['empty.csv', '', 'no posts'],
  ['a.xlsx', 'PK\x03\x04', 'workbook is damaged'],
  ['a.gz', gzipSync('开通了').subarray(0, 15), 'gzip'],
])('says why %s cannot be read', async (name, content, cause) => {
  expect((await read(name, content)).messages).toEqual([expect.stringContaining(cause)]);
});
