import { afterEach, expect, it, vi } from 'vitest';
import { GroupCommit } from './group-commit.js';

afterEach(() => vi.useRealTimers());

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

function gathering() {
  vi.useFakeTimers();
  const writes = [];
  const commits = new GroupCommit(async (items) => {
    writes.push(items.join(''));
    await new Promise((resolve) => setTimeout(resolve, 5));
    return items;
  }, 60);
  return { writes, commits };
}

it('gathers a trickle once its calls have met, and holds none for longer than it may', async () => {
  const { writes, commits } = gathering();
  for (const [item, pause] of Object.entries({ a: 1, b: 1, c: 15, d: 15, e: 15, f: 15, g: 30 })) {
    void commits.add([item]);
    await vi.advanceTimersByTimeAsync(pause);
  }
  expect(writes).toEqual(['a', 'bcd', 'efg']);
  void commits.add(['h']);
  await vi.advanceTimersByTimeAsync(30);
  expect(writes.at(-1)).toBe('h');
});

it.each([1, 2, 5])('does not slow %i callers that each await their answer', async (callers) => {
  const { writes, commits } = gathering();
  const call = async () => {
    for (let turn = 0; turn < 10; turn++) await commits.add(['x']);
  };
  for (let caller = 0; caller < callers; caller++) void call();
  await vi.advanceTimersByTimeAsync(5 * 10);
  expect(writes.join('').length).toBeGreaterThanOrEqual(9 * callers + 1);
});
