import { pino } from 'pino';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Metrics } from '#platform';
import { InferenceUnavailableError } from '#workers';
import { decodePost } from './posts-topic.js';
import { StageRunner } from './stage-runner.js';
import { StageWatch } from './stage-watch.js';

class PostFault extends Error {}
let letters, delivered, runner, watch;
beforeEach(() => {
  [letters, delivered] = [[], []];
  const log = pino({ level: 'silent' });
  watch = new StageWatch(undefined, log);
  runner = new StageRunner(log, new Metrics(), { add: async (letter) => letters.push(letter) }, watch, {
    apply: (post) => post,
  });
});
afterEach(() => vi.useRealTimers());

const batchOf = (values) =>
  values.map((value, offset) => ({
    topic: 'posts',
    partition: 0,
    offset,
    timestamp: new Date(),
    value: value && Buffer.from(value),
  }));
const run = (values, steps = {}) => runBatch(batchOf(values), steps);

function runBatch(messages, steps = {}) {
  return runner.run(messages, {
    stage: 'segmenter',
    decode: decodePost,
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

it('makes a dead letter of each broken message, under its own identity, and spares the rest', async () => {
  const newer = '{"schema": "zhaiyao.post/2", "text": "你好"}';
  await run(['{', '{', null, good('a'), '{"id": 7, "text": 1}', [0xc4, 0xe3], newer]);
  expect(delivered).toEqual(['a']);
  expect(letters.map(({ reason }) => reason).join('\n')).toMatch(
    /JSON.*\n.*JSON.*\n.*empty\ntext must.*\n.*UTF-8.*\nschema/,
  );
  expect(new Set(letters.map(({ identity }) => identity)).size).toBe(6);
  expect(letters[3].key).toEqual({ source: 'default', id: '7' });
});

it('makes a dead letter of a post that fails, as a message that can be sent again', async () => {
  await run([good('a'), good('b')], { process: failingOn('a', new PostFault('no')) });
  expect(delivered).toEqual(['b']);
  expect(letters.map(({ message }) => decodePost({ value: message, timestamp: new Date() }).post.id)).toEqual(
    ['a'],
  );
});

it('finds the one post that the database refuses', async () => {
  const deliver = async (ids) => {
    if (ids.includes('b')) throw Object.assign(new Error('too large'), { code: '54000' });
    delivered.push(...ids);
  };
  await run(['a', 'b', 'c'].map(good), { deliver });
  expect([delivered, letters.map(({ key }) => key.id)]).toEqual([['a', 'c'], ['b']]);
});

it('makes a dead letter of bytes that the bus could not read', async () => {
  await runBatch([{ ...batchOf([good('a')])[0], fault: 'a corrupt batch' }]);
  expect([delivered, letters.map(({ reason }) => reason)]).toEqual([[], ['a corrupt batch']]);
});

/** As the bus does. Returns whether the batch succeeded in the end. */
async function retry(batch, steps, attempts = 20) {
  while (attempts-- > 0)
    if (
      await runBatch(batch, steps).then(
        () => true,
        () => false,
      )
    )
      return true;
  return false;
}

const posts = (ids) => batchOf([...ids].map(good));
const refusing = (isRefused, error = new Error('unheard of')) => ({
  async deliver(ids) {
    if (ids.some(isRefused)) throw error;
    delivered.push(...ids);
  },
});
const isCapital = (id) => id < 'a';

it.each([
  ['deliver', refusing(isCapital)],
  [
    'process',
    { process: ({ post }) => (isCapital(post.id) ? Promise.reject(new Error('unheard of')) : post.id) },
  ],
  [
    'filter',
    {
      filter: async (inputs) =>
        inputs.some(({ post }) => isCapital(post.id)) ? Promise.reject(new Error('unheard of')) : inputs,
    },
  ],
])(
  'finds the posts that cause an unknown error in %s, and delivers each other one once',
  async (_, steps) => {
    expect(await retry(posts('AbCDeFgH'), steps)).toBe(true);
    expect([
      delivered.join(''),
      letters
        .map(({ key }) => key.id)
        .sort()
        .join(''),
    ]).toEqual(['beg', 'ACDFH']);
    expect([letters[0].reason, watch.ownFaults()]).toEqual(['unheard of', {}]);
  },
);

it('shows an unknown error, and blames a lone post only once another has got through', async () => {
  const [batch, steps] = [posts('A'), refusing(isCapital)];
  expect(await retry(batch, steps)).toBe(false);
  expect(watch.ownFaults()).toEqual({ segmenter: expect.stringContaining('unheard of') });
  await runBatch(posts('b'), { deliver: async () => 0 });
  expect(await retry(batch, steps)).toBe(false);
  await runBatch(posts('c'), steps);
  expect([await retry(batch, steps), letters.length, watch.ownFaults()]).toEqual([true, 1, {}]);
});

it.each([
  ['pool', new InferenceUnavailableError('away')],
  ['database', Object.assign(new Error('away'), { code: '57P01' })],
])('makes no dead letter while the %s is away, though other posts get through', async (_, error) => {
  const [batch, steps] = [posts('A'), refusing(isCapital, error)];
  await retry(batch, steps);
  await runBatch(posts('b'), steps);
  expect([await retry(batch, steps), letters]).toEqual([false, []]);
});

it('makes no dead letter in an unknown outage that lets up for a moment', async () => {
  let room = 0;
  const [batch, steps] = [posts('abcdefgh'), refusing(() => room-- <= 0)];
  for (room of [0, 2, 0]) expect(await retry(batch, steps)).toBe(false);
  room = Infinity;
  expect([await retry(batch, steps), delivered.length, letters]).toEqual([true, 8, []]);
});

it('gives up waiting for a delivery that never ends, so that the batch comes again', async () => {
  vi.useFakeTimers();
  const outcome = run([good('a'), good('b')], { deliver: () => new Promise(() => {}) }).catch(String);
  await vi.advanceTimersByTimeAsync(60_000);
  expect([await outcome, letters]).toEqual(['Error: delivering results: no answer within 60 s', []]);
});
