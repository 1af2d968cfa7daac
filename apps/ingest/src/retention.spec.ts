import { pino } from 'pino';
import { expect, it, vi } from 'vitest';
import { Retention } from './retention.js';
import { ingestSettings } from './settings.js';

it('takes a time with a unit that cannot be mistaken', () => {
  const parse = (text) => ingestSettings.keep.safeParse(text).data;
  expect(['90d', '2W', '36h'].map(parse)).toEqual([7_776_000, 1_209_600, 129_600]);
  expect([undefined, '90', '3m', '0d', '-1d'].map(parse)).toEqual(Array(5).fill(undefined));
});

it('deletes all that has expired, through a failure, and nothing when it is off', async () => {
  const waiting = [['a'], ['b']];
  const expired = vi.fn(async () => waiting[0] ?? []).mockRejectedValueOnce(new Error('away'));
  const deletions = { expired, delete: async (keys) => (waiting.shift(), keys.length) };
  const [off, on] = [undefined, 1].map(
    (seconds) => new Retention(seconds, deletions, pino({ enabled: false })),
  );
  off.onApplicationBootstrap();
  expect(expired).not.toHaveBeenCalled();
  on.onApplicationBootstrap();
  await vi.waitFor(() => expect(waiting).toEqual([]), 20_000);
  await on.onModuleDestroy();
});
