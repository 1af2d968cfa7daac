import { pino } from 'pino';
import { beforeEach, expect, it } from 'vitest';
import { decodePost } from '#contracts';
import { Metrics } from '#platform';
import { StageRunner } from './stage-runner.js';

class PostFault extends Error {}
let letters, delivered;
beforeEach(() => void ([letters, delivered] = [[], []]));

function run(values, steps = {}) {
  const runner = new StageRunner(pino({ level: 'silent' }), new Metrics(), {
    add: async (letter) => letters.push(letter),
  });
  const messages = values.map((value, offset) => ({
    topic: 'posts',
    partition: 0,
    offset,
    value: value && Buffer.from(value),
  }));
  return runner.run(messages, {
    stage: 'segmenter',
    decode: ({ value }) => decodePost(value),
    process: ({ post }) => post.id,
    isPostFault: (error) => error instanceof PostFault,
    deliver: async (ids) => void delivered.push(...ids),
    ...steps,
  });
}

const good = (id) => JSON.stringify({ id, text: '你好' });
const failingOn =
  (bad, error) =>
  ({ post }) =>
    post.id === bad ? Promise.reject(error) : post.id;

it('buries each broken message under its own identity, and spares the rest', async () => {
  const newer = '{"schema": "zhaiyao.post/2", "text": "你好"}';
  await run(['{', '{', null, good('a'), '{"id": 7, "text": 1}', [0xc4, 0xe3], newer]);
  expect(delivered).toEqual(['a']);
  expect(letters.map(({ reason }) => reason).join('\n')).toMatch(
    /JSON.*\n.*JSON.*\n.*empty\ntext must.*\n.*UTF-8.*\nschema/,
  );
  expect(new Set(letters.map(({ identity }) => identity)).size).toBe(6);
  expect(letters[3].key).toEqual({ source: 'default', id: '7' });
});

it('buries a post that fails, as a message that can be sent again', async () => {
  await run([good('a'), good('b')], { process: failingOn('a', new PostFault('no')) });
  expect(delivered).toEqual(['b']);
  expect(letters.map(({ message }) => decodePost(message).post.id)).toEqual(['a']);
});

it('finds the one post that the database refuses', async () => {
  const deliver = async (ids) => {
    if (ids.includes('b')) throw Object.assign(new Error('too large'), { code: '54000' });
    delivered.push(...ids);
  };
  await run(['a', 'b', 'c'].map(good), { deliver });
  expect([delivered, letters.map(({ key }) => key.id)]).toEqual([['a', 'c'], ['b']]);
});

it.each([
  ['engine', { process: failingOn('a', new Error('away')) }],
  ['database', { deliver: () => Promise.reject(Object.assign(new Error('away'), { code: '57P01' })) }],
])('makes no dead letter while the %s is away', async (_name, steps) => {
  await expect(run([good('a')], steps)).rejects.toThrow('away');
  expect(letters).toEqual([]);
});
