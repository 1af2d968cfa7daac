import { expect, it } from 'vitest';
import { Watermark } from './watermark.js';

it('gives a time once what came before it has passed every stage, though the lag is never zero', () => {
  const watermark = new Watermark();
  const at = (time, ...stages) =>
    watermark
      .advance(
        new Date(time),
        stages.map(([committed, high]) => ({ partitions: [{ partition: 0, low: 0, committed, high }] })),
      )
      ?.getTime();
  expect(at(1, [5, 10], [5, 5])).toBeUndefined();
  expect(at(2, [12, 20], [6, 12])).toBeUndefined();
  expect(at(3, [25, 30], [11, 25])).toBeUndefined();
  expect(at(4, [35, 40], [12, 35])).toBe(1);
  expect(at(5, [50, 50], [50, 50])).toBe(5);
});
