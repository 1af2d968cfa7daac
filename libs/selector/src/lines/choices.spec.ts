import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { normal, seededRandom } from '#tensor';
import { MARKS, textOf } from '#truth';
import { canonical, Choices, OWN_COLUMNS } from './choices.js';
import { logProbabilityOf, searchLines } from './line-search.js';

function randomChoices(text, seed, deviation = 1) {
  const rows = text.length + 1;
  const random = seededRandom(seed);
  const table = Float32Array.from(
    { length: rows * (OWN_COLUMNS + 3 * rows) },
    () => deviation * normal(random),
  );
  return new Choices(table, rows, text, new Uint8Array(rows).fill(1));
}

function* allLines(length, from = 0) {
  for (let start = from; start < length; start++)
    for (let end = start + 1; end <= length; end++)
      for (const mark of from === 0 ? [''] : MARKS) {
        yield [{ start, end, mark }];
        for (const rest of allLines(length, end)) yield [{ start, end, mark }, ...rest];
      }
}

describe('Choices', () => {
  it('shares a probability of 1 among all lines', () => {
    const choices = randomChoices('地铁今天开', 1);
    const total = [...allLines(5)].reduce((sum, line) => sum + Math.exp(logProbabilityOf(choices, line)), 0);
    expect(total).toBeCloseTo(1, 6);
  });

  it.each([1, 2, 3, 4, 5])('is searched to the exhaustive best, with its probability (seed %i)', (seed) => {
    const choices = randomChoices('地铁今天开', seed, 2);
    const best = Math.max(...[...allLines(5)].map((line) => logProbabilityOf(choices, line)));
    const [found] = searchLines(choices, 1, { length: 0, joints: 0 });
    expect(found.logProbability).toBeCloseTo(best, 6);
    expect(logProbabilityOf(choices, found.line)).toBeCloseTo(best, 6);
  });

  it('cuts only at the edges of words, and never at a pause', () => {
    const table = new Float32Array(9 * (OWN_COLUMNS + 27));
    const choices = new Choices(table, 9, '地铁开通，票价低', Uint8Array.of(1, 0, 1, 0, 1, 1, 0, 1, 1));
    expect(choices.start(undefined, 0).options).toEqual([0, 2, 5, 7]);
    expect(choices.end(0, 0).options).toEqual([2, 4, 7, 8]);
    expect(choices.end(0, 36).options).toEqual([2, 4]);
  });
});

it('canonical keeps the text of a line, less the pauses at its ends', () => {
  const characters = [...'甲说：地铁开通，票价不变，乙说：好'];
  const property = fc.property(
    fc.uniqueArray(fc.nat(characters.length), { minLength: 2, maxLength: 8 }),
    (cuts) => {
      const places = cuts.toSorted((a, b) => a - b);
      const line = places.flatMap((end, at) => (at % 2 ? [{ start: places[at - 1], end, mark: '' }] : []));
      const text = textOf(line, characters);
      fc.pre(!/[，：]{2}/.test(text));
      const once = canonical(line, characters);
      expect(textOf(once, characters)).toBe(text.replace(/^[，：]|[，：]$/g, ''));
      expect(canonical(once, characters)).toEqual(once);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
