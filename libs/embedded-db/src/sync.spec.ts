import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { GroupSync } from './sync.js';

it('shares one sync among the commits that came during the last, and answers none of them early', async () => {
  const syncs = [];
  const commits = new GroupSync(() => new Promise((resolve) => syncs.push(resolve)));
  const answered = [];
  const commit = (name) => {
    commits.written('log');
    void commits.synced().then(() => answered.push(name));
  };
  commit('first');
  await setImmediate();
  void commits.synced().then(() => answered.push('reader'));
  for (const name of ['second', 'third']) commit(name);
  await setImmediate();
  expect([syncs.length, answered]).toEqual([1, []]);
  syncs[0]();
  await setImmediate();
  expect([syncs.length, answered.sort()]).toEqual([2, ['first', 'reader']]);
  syncs[1]();
  await setImmediate();
  expect([syncs.length, answered.length]).toEqual([2, 4]);
});

it('trusts no sync after one that failed', async () => {
  const results = [() => Promise.reject(new Error('EIO')), () => Promise.resolve()];
  const commits = new GroupSync(() => results.shift()());
  for (let turn = 0; turn < 2; turn++) {
    commits.written('log');
    await expect(commits.synced()).rejects.toThrow('EIO');
  }
});
