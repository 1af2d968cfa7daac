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
