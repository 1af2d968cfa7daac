import { expect, it, vi } from 'vitest';
import { Dispatcher } from './dispatcher.js';

it('adds waiting messages to a failing batch, and commits them all in order once it succeeds', async () => {
  const [batches, committed] = [[], []];
  const dispatcher = new Dispatcher({ group: 'g', topic: 't', maxBatch: 3 }, async (messages) => {
    batches.push(messages.map(({ key }) => key).join(''));
    if (batches.length > 1) return;
    push('bcd');
    throw new Error('unheard of');
  });
  const push = (keys) =>
    dispatcher.push(
      [...keys].map((key) => ({ key })),
      ({ key }) => committed.push(key),
    );
  push('a');
  await vi.waitFor(() => expect(committed.join('')).toBe('abcd'), { timeout: 30_000 });
  expect(batches).toEqual(['a', 'abc', 'd']);
});
