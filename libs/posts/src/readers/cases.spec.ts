import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { previewFile } from './preview.js';
import { readContent as read } from './read.fixture.js';

const CASES = join(import.meta.dirname, '../../fixtures/cases');
const TEXTS = [
  '青禾市图书馆下月起延长开放到晚上十点，周末还将增设少儿阅读专场，市民凭借书证即可入馆。',
  '云溪镇的跨河大桥今天上午通车，两岸居民进城的时间从五十分钟缩短到十五分钟。',
  '白鹭湖公园本周六举办秋季菊花展，共展出三百多个品种，展期一个月，免费向游客开放。',
];
const TITLES = ['图书馆延时开放', '跨河大桥通车', '周六去看菊花展'];
const USUAL = {
  text: TEXTS,
  author: ['林小满', '周远山', '何晚晴'],
  created_at: ['2024-05-31T10:00:00.000Z', '2024-05-31T23:30:00.000Z', '2024-06-02T04:05:00.000Z'],
  headline: [undefined, undefined, undefined],
  source: ['default', 'default', 'default'],
};
const numbered = (start) => [1, 2, 3].map((number) => `${start}${number}`);
const thrice = (value) => [value, value, value];

it.each([
  ['mc-xhs-comments.json', { id: numbered('66aa0000000000000000c00') }],
  [
    'mc-xhs-notes.json',
    {
      id: numbered('66aa0000000000000000a00'),
      text: [`${TEXTS[0]}\n#本地生活[话题]#`, `${TEXTS[1]}\n#本地生活[话题]#`, TITLES[2]],
      headline: [TITLES[0], TITLES[1], undefined],
      url: numbered('https://example.com/explore/'),
    },
  ],
  ['mc-zhihu-contents.csv', { id: numbered('90000'), url: numbered('https://example.com/answer/90000') }],
  [
    'mc-bilibili-videos.csv',
    { id: numbered('110000'), headline: TITLES, url: numbered('https://example.com/video/') },
  ],
  ['weibospider-comments.jsonl', { id: numbered('504000000000010') }],
  [
    'weibospider-old.txt',
    { author: thrice('林小满'), likes: thrice(2), reposts: thrice(1), comments: thrice(0) },
  ],
  [
    'mastodon-outbox.json',
    {
      id: numbered('https://example.com/statuses/'),
      url: numbered('https://example.com/@xiaoman/'),
      author: thrice('xiaoman@example.com'),
    },
  ],
  [
    'crawler-shifted-header.csv',
    { id: numbered('504000000000000'), author: thrice(null), likes: thrice(3), reposts: thrice(1) },
    'aligned by its date',
  ],
  [
    'workbook.xlsx',
    { id: ['4987654321098765', '9007199254740993', '3'], likes: [12, 12_000, undefined] },
    '1 sheet: left out, as no column of it is known as the text (first at workbook.xlsx sheet 说明)',
  ],
])('reads %s', async (name, parts, warning?) => {
  const { posts, messages } = await read(name, readFileSync(join(CASES, name)));
  for (const [part, values] of Object.entries({ ...USUAL, ...parts }))
    expect(
      posts.map((post) => post[part]),
      part,
    ).toEqual(values);
  expect(messages).toEqual(warning ? [expect.stringContaining(warning)] : []);
});

it("reads Twitter's archive", async () => {
  expect(await read('tweets.js', readFileSync(join(CASES, 'twitter-tweets.js')))).toMatchObject({
    posts: [0, 1].map((at) => ({
      id: `179000000000000000${at + 1}`,
      text: TEXTS[at],
      created_at: USUAL.created_at[0],
    })),
    messages: [],
  });
});

it('counts the boosts of an outbox, which are no posts', async () => {
  const boost = { type: 'Announce', actor: 'https://a.example/users/a', object: 'https://b.example/1' };
  expect(await read('outbox.json', JSON.stringify({ orderedItems: [boost, boost] }))).toMatchObject({
    posts: [],
    messages: [expect.stringMatching(/^warning: 2 .*boost/)],
  });
});

it('takes gbk for GB18030', async () => {
  const { texts } = await read('a.csv', readFileSync(join(CASES, 'gb18030-emoji.csv')), { encoding: 'gbk' });
  expect(texts).toEqual([TEXTS[0], TEXTS[1].replace('。', '😀'), TEXTS[2]]);
});

it.each([
  [
    'no time',
    '1:10:30 开会\n点赞数：2\t 转发数：1\t 评论数：0\n\n2:散会\n点赞数：2\t 转发数：1\t 评论数：0\n',
  ],
  [
    'a place and a tool',
    ['1:10:30 开会', '2:散会']
      .map(
        (text) =>
          `${text}\n微博位置: 无\n发布时间: 2019-05-01 10:00\n点赞数: 2   转发数: 1   评论数: 0\n发布工具: 无\n\n`,
      )
      .join(''),
  ],
])("reads weiboSpider's older TXT with %s", async (_, posts) => {
  expect(await read('a.txt', `用户信息\n用户昵称：甲\n用户id: 1\n\n微博内容: \n${posts}`)).toMatchObject({
    posts: ['10:30 开会', '散会'].map((text) => ({ text, author: '甲', likes: 2 })),
    messages: [],
  });
});

describe('a row that does not fit its header', () => {
  const header = '微博id,微博正文,原始图片url,微博视频url,发布位置,发布时间,发布工具,点赞数,转发数,评论数';

  it.each(['', ',,'])(
    "is aligned by its date in a crawler's file, also when padded with %j",
    async (padding) => {
      const { posts } = await read('a.csv', `${header}\nAb,开通了,无,2020-02-29 22:19,无,81,9,6${padding}`);
      expect(posts).toMatchObject([
        { created_at: '2020-02-29T14:19:00.000Z', likes: 81, reposts: 9, comments: 6 },
      ]);
    },
  );

  it('is aligned by a date as a spreadsheet spells it', async () => {
    const { posts } = await read('a.csv', `${header}\nAb,开通了,无,43890.75,无,8.0,9.0,6.0`);
    expect(posts).toMatchObject([{ created_at: '2020-02-29T10:00:00.000Z', likes: 8 }]);
  });

  it.each([
    'id,text\n1,开通了,真快\n2,停运了',
    'text,author,date,url\n开通了,真快,甲,2024-05-31,\n停运了,乙,2024-05-31,,,',
  ])('is refused where its text may be cut: %j', async (content) => {
    expect(await read('a.csv', content)).toMatchObject({
      texts: ['停运了'],
      messages: [expect.stringMatching(/line 2: the row has \d cells/)],
    });
  });
});

describe('a text file', () => {
  it.each([
    ['<?xml version="1.0"?>\n<rss><channel>', 'XML'],
    ['<posts>\n<post>开通了</post>\n</posts>', 'XML'],
    ['var posts = [\n{\n"text": "开通了"\n}\n]', 'code'],
    ['序号\t留言\n1\t开通了', '序号, 留言.*--text-column'],
    ['1,开通了，真快。\n0,停运了。\n1,修好了。', 'table'],
    ["INSERT INTO t VALUES (1, '甲');\nINSERT INTO t VALUES (2, '乙');", 'SQL'],
    ['作者：甲\n时间：2024-05-31\n开通了\n\n作者：乙\n时间：2024-06-01\n停运了', 'several lines'],
    ['2024-05-31 18:00:00 甲\n开通了\n\n2024-05-31 18:01:00 乙\n真快', 'several lines'],
    ['1\n00:00:01,000 --> 00:00:02,000\n开通了\n\n2\n00:00:03,000 --> 00:00:04,000\n真快', 'subtitles'],
  ])('such as %j is no list of posts, unless the user says so', async (content, cause) => {
    expect(await read('a.txt', content)).toMatchObject({
      posts: [],
      messages: [expect.stringMatching(cause)],
    });
    expect((await read('a.txt', content, { inputFormat: 'text' })).posts).not.toEqual([]);
  });

  it.each([
    '开通了,真快。\n停运了,真慢。\n修好了,真好。',
    '快报：开通了\n快报：停运了\n时间：明天上午',
    '<快讯>开通了\n{开通}了\n1,000人到场',
  ])('such as %j is one', async (content) =>
    expect((await read('a.txt', content)).texts).toEqual(content.split('\n')),
  );
});

it.each([
  [zipSync({ 'data/tweets.js': new Uint8Array(9) }), 'unpack it'],
  [Buffer.from('d0cf11e0a1b11ae1', 'hex'), 'save it as .xlsx'],
])('says what to do with another kind of file', async (bytes, advice) => {
  expect((await read('a', Buffer.from(bytes))).messages).toEqual([expect.stringContaining(advice)]);
});

describe('a flag', () => {
  it('that names no column is refused before the first post', async () => {
    expect(await read('a.csv', 'id,text\n1,开通了', { dateColumn: '何时' })).toMatchObject({
      posts: [],
      messages: ['a.csv: --date-column 何时 names no column (the columns are id, text)'],
    });
  });

  it('may name a key that the first objects lack, and keep columns in extra', async () => {
    const content =
      '{"text": "甲", "extra": {"a": 1}}\n{"text": "乙", "Geo": {"city": "青禾"}, "extra": {"a": 2}}';
    const { posts } = await read('a.jsonl', content, { extraColumn: ['geo.city'] });
    expect(posts.map(({ extra }) => extra)).toEqual([{ a: 1 }, { a: 2, 'geo.city': '青禾' }]);
  });
});

it('previews a file', async () => {
  const path = join(CASES, 'crawler-shifted-header.csv');
  expect(await previewFile(path)).toMatchObject({
    format: 'csv',
    layout: 'weibo-crawler',
    columns: expect.arrayContaining([{ part: 'text', column: '正文' }]),
    unused: expect.arrayContaining(['工具']),
    posts: 3,
    first: TEXTS.map((text) => ({ text })),
    warnings: [expect.stringContaining('3 posts'), `${path}: no author was found; see --author-column`],
    fault: null,
  });
  expect((await previewFile(join(CASES, 'gb18030-emoji.csv'))).fault).toContain('--encoding gbk');
});
