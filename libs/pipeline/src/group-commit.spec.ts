import { expect, it } from 'vitest';
import { GroupCommit } from './group-commit.js';

it('writes together what comes meanwhile, and fails only the caller whose item is bad', async () => {
  const writes = [];
  const commits = new GroupCommit(async (items) => {
    writes.push(items.join(''));
    if (items.includes('!')) throw new Error('bad');
    return items.map((item) => item.toUpperCase());
  });
  const addAll = (...calls) => Promise.all(calls.map((items) => commits.add([...items]).catch(String)));
  expect(await addAll('a', 'bc', 'd')).toEqual([['A'], ['B', 'C'], ['D']]);
  expect(writes).toEqual(['a', 'bcd']);
  expect(await addAll('e', 'f', '!', 'g')).toEqual([['E'], ['F'], 'Error: bad', ['G']]);
});

it('goes on beside a write that hangs', async () => {
  const commits = new GroupCommit((items) =>
    items[0] === 'hang' ? new Promise(() => {}) : Promise.resolve(items),
  );
  void commits.add(['hang']);
  expect(await commits.add(['next'])).toEqual(['next']);
});
