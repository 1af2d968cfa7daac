import { expect, it } from 'vitest';
import { pairwise } from './pairwise.js';

it('counts pairs: of 4 that belong together and 3 that were put together, 1 is both', () => {
  const posts = ['a1', 'a1', 'a2', 'b1', 'b3', 'c4'].map(([expected, found]) => ({ expected, found }));
  expect(pairwise(posts)).toEqual({ precision: 1 / 3, recall: 1 / 4, f1: 2 / 7 });
});
