import { expect, it } from 'vitest';
import { tokensOf } from '#lattice';
import { Salience } from './salience.js';

it('rewards a pair whose first character takes two code units like any other', () => {
  const gainOf = (first: string): number => {
    const tokens = tokensOf({ text: `${first}野`, words: [[0, 2]] });
    return new Salience(tokens, Float32Array.of(0.5, 0.5, 1)).gain(first, '野');
  };
  expect(gainOf('𠮷')).toBe(1.5);
  expect(gainOf('吉')).toBe(1.5);
});
