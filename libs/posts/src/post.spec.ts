import { expect, it } from 'vitest';
import { parseJson } from './parse-json.js';
import { postSchema } from '#contracts';
import { acceptPost } from './post.js';

it('drops what Postgres cannot hold, and then changes nothing more', () => {
  const { post } = acceptPost({ text: '开\0通\ud83d了😀', id: '12\t', created_at: '2024-05-31' });
  expect(post).toMatchObject({ id: '12', text: '开通了😀', created_at: '2024-05-30T16:00:00.000Z' });
  expect(acceptPost(postSchema.parse(post))).toEqual({ post, warnings: [] });
});

it('derives an id from the content alone', () => {
  const idOf = (fields, options?) =>
    acceptPost({ text: '开通了', created_at: '5分钟前', ...fields }, options).post.id;
  expect(idOf({}, { crawledAt: new Date() })).toBe(idOf({}));
  expect(idOf({ author: '甲' })).not.toBe(idOf({}));
  expect(idOf({ created_at: '2024/5/31' })).toBe(idOf({ created_at: '2024-05-31' }));
});

it('keeps a post whose date cannot be read', () => {
  expect(acceptPost({ text: '开通了', created_at: '上周' })).toMatchObject({
    post: { created_at: null },
    warnings: [expect.stringContaining('上周')],
  });
});

it('keeps every digit of a JSON number', () => {
  expect(acceptPost(parseJson('{"id": 9007199254740993, "text": "开通了"}')).post.id).toBe(
    '9007199254740993',
  );
});

it('reads an id that was written as a float, where no digit can be lost', () => {
  expect(acceptPost({ id: '4987654321098765.0', text: '好' }).post.id).toBe('4987654321098765');
  expect(() => acceptPost({ id: '9007199254740992.0', text: '好' })).toThrow('lost digits');
});

it('counts the limit in characters', () => {
  expect(acceptPost({ text: '😀'.repeat(20_000) }).post.text).toHaveLength(40_000);
  expect(() => acceptPost({ text: '字'.repeat(20_001) })).toThrow('20,000');
});

it('takes a headline, which changes neither the text nor the id', () => {
  const { post } = acceptPost({ text: '【快讯】开通了', headline: ' 新线\0来了 ' });
  expect(post).toEqual({ ...acceptPost({ text: '【快讯】开通了' }).post, headline: '新线来了' });
  expect(acceptPost(postSchema.parse(post)).post).toEqual(post);
  expect(acceptPost({ text: '好', headline: '😀'.repeat(200) }).post.headline).toHaveLength(400);
  expect(() => acceptPost({ text: '好', headline: '字'.repeat(201) })).toThrow(
    'headline is longer than the limit of 200 characters',
  );
});

it.each([
  ['开通了', null],
  ['开通了', ' \n'],
  ['【#新线#来了[鼓掌]】地铁今天开通了', '新线来了'],
  ['【-5℃！寒潮来了】明天全市降温', "'-5℃！寒潮来了"],
  ['这条消息已被证实是谣言//@快报:【大桥垮塌】今早发生', '大桥垮塌'],
])('finds that %j with the headline %j brings none', (text, headline) => {
  expect(acceptPost({ text, headline }).post).toStrictEqual(acceptPost({ text }).post);
});

it.each([
  ['[]', 'must be an object'],
  ['{}', 'text is missing'],
  ['{"text": " "}', 'text is empty'],
  ['{"text": 5}', 'text must be a string'],
  ['{"text": "好", "headline": []}', 'headline must be a string'],
  ['{"text": "好", "id": {}}', 'id must be a string'],
  ['{"text": "好", "id": "4.9E+15"}', 'spreadsheet'],
  ['{"text": "好", "id": 4.9e+15}', 'spreadsheet'],
])('refuses %s', (json, cause) => expect(() => acceptPost(parseJson(json))).toThrow(cause));

it.each([
  [12, 12],
  ['1,234', 1234],
  ['7.0', 7],
  ['1.2万', 12_000],
  ['10万+', 100_000],
  ['１.1w', 11_000],
  ['赞', 0],
  ['None', undefined],
  [-1, undefined],
])('reads the count %j', (likes, count) => {
  const { post, warnings } = acceptPost({ text: '好', likes });
  expect([post.likes, warnings]).toEqual([count, []]);
});

it('keeps a post whose reach, crawl time or extra is something else, and says so', () => {
  const { post, warnings } = acceptPost({ text: '好', comments: '很多', crawled_at: '2999-01-01', extra: 5 });
  expect(post).toStrictEqual(acceptPost({ text: '好' }).post);
  expect(warnings.join()).toMatch(/extra.*crawled_at.*comments/);
});

it('counts a relative date from the crawl that the post names, and marks it', () => {
  const fields = { text: '好', created_at: '5月23日 19:34', reposts: '3', from_file: true };
  const { post } = acceptPost({ ...fields, crawled_at: 1717149600, extra: { 'a\0': ['b\ud83d', 1] } });
  expect(post).toMatchObject({
    created_at: '2024-05-23T11:34:00.000Z',
    approximate_date: true,
    crawled_at: '2024-05-31T10:00:00.000Z',
    extra: { a: ['b', 1] },
    from_file: true,
  });
  expect(acceptPost(postSchema.parse(post))).toEqual({ post, warnings: [] });
  expect(acceptPost(fields, { crawledAt: new Date() }).post).not.toHaveProperty('crawled_at');
});

it('refuses an extra past 4 kB', () => {
  expect(acceptPost({ text: '好', extra: `{"a":"${'x'.repeat(4088)}"}` }).post.extra.a).toHaveLength(4088);
  expect(() => acceptPost({ text: '好', extra: { a: '字'.repeat(1363) } })).toThrow('4,097 bytes');
});
