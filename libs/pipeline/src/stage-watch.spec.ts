import { pino } from 'pino';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { StageWatch } from './stage-watch.js';

let watch, published, committed;
const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);

beforeEach(() => {
  vi.useFakeTimers();
  [published, committed] = [0, 0];
  // Posts keep arriving for the selector, even between two questions.
  const bus = {
    published: async () => ++published,
    lag: async (group) => (group === 'selector' ? ++published - committed : 0),
  };
  watch = new StageWatch(bus, pino({ level: 'silent' }));
  watch.onApplicationBootstrap();
});
afterEach(() => vi.useRealTimers());

it('tells of a stage of another process that commits nothing, and not of a growing backlog', async () => {
  for (; committed < 100; committed += 10) {
    await pass(150);
    expect(watch.allFaults()).toEqual({});
  }
  await pass(200);
  expect(watch.allFaults()).toEqual({
    selector: expect.stringMatching(/messages wait, and none was committed/),
  });
  expect(watch.ownFaults()).toEqual({});
  committed += 10;
  await pass(10);
  expect(watch.allFaults()).toEqual({});
});

it('tells of a stage of its own that finishes no post, and not of a slow one', async () => {
  let finish;
  const batch = watch.track('selector', [{}], () => new Promise((resolve) => (finish = resolve)));
  for (let posts = 0; posts < 10; posts++) {
    await pass(50);
    expect(watch.allFaults()).toEqual({});
    watch.advanced('selector');
  }
  await pass(60);
  expect(watch.ownFaults()).toEqual({ selector: 'no progress: no post was finished for 60 s' });
  finish();
  await batch;
  expect(watch.ownFaults()).toEqual({});
});

it('tells of its own stage when the bus brings it nothing of what waits', async () => {
  await watch.track('selector', [{}], async () => {});
  await pass(200);
  expect(Object.keys(watch.ownFaults())).toEqual(['selector']);
});
