import { expect, it } from 'vitest';
import { readContent as read } from './read.fixture.js';

const [ONE, OTHER] = ['图书馆延长开放', '跨河大桥今天通车'];
const idsOf = ({ posts }) => posts.map(({ id }) => id);

it.each([
  ["a parent's id", `note_id,content\n7,${ONE}\n7,${OTHER}\n7,${ONE}了`],
  [
    'a rounded id',
    `id,text,date\n${[ONE, OTHER, '好'].map((text) => `4750000000000000,${text},2024-05-31`).join('\n')}`,
  ],
  ['a placeholder', `id,text\nN/A,${ONE}\nN/A,${OTHER}\nN/A,好`],
  ['an id, at other addresses', `id,text,url\n7,${ONE},/1\n7,${OTHER},/2\n7,好,/3`],
  ["a parent's id and their words", 'post_id,text,author\n7,支持,甲\n7,支持,乙\n7,支持,丙'],
])('keeps three posts that share %s, the first under that id', async (_, content) => {
  const result = await read('a.csv', content);
  expect(new Set(idsOf(result)).size).toBe(3);
  expect(content).toContain(`\n${idsOf(result)[0]},`);
  expect(result.messages).toEqual([expect.stringMatching(/2 posts: kept under a derived id.*line 3/)]);
});

it.each([
  ['a repeat', `note_id,content\n7,${ONE}\n7,${ONE}`],
  ['an edit', `note_id,content\n7,${ONE}\n7,${ONE}到十点`],
  ['what the server tells apart', `note_id,content,author\n7,${ONE},甲\n7,${OTHER},乙`],
])('leaves the id of %s', async (_, content) => {
  expect(await read('a.csv', content)).toMatchObject({ posts: [{ id: '7' }, { id: '7' }], messages: [] });
});

it.each([
  `id,text\n7,${ONE}\n7,${OTHER}`,
  `mid,text,author,date\n7,${ONE},甲,2024-05-31\n7,${OTHER},甲,2024-05-31`,
])('warns of a revision with an unlike text: %j', async (content) => {
  expect(await read('a.csv', content)).toMatchObject({
    posts: [{ id: '7' }, { id: '7' }],
    messages: [expect.stringContaining('revises')],
  });
});
