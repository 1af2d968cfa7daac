import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { type Line, MARKS } from './line.js';
import { guard } from './posts.fixture.js';
import { allowsTitle } from './titles.js';

/** A summary that matches `if` must match `then`, and `sound` is a piece of the post that may stand as its line. */
type Case = Record<'text' | 'if' | 'then' | 'sound', string>;

const cases = readFileSync(new URL('../fixtures/truth.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((row) => JSON.parse(row) as Case);
const SAMPLES = 1500;

/** Every line of one stretch, and a seeded sample of those of two or three. */
function* linesOver(edges: number[]): Generator<Line> {
  for (const start of edges) for (const end of edges) if (start < end) yield [{ start, end, mark: '' }];
  let seed = 1;
  const pick = <T>(choices: readonly T[]): T =>
    choices[(seed = (seed * 48271) % 2147483647) % choices.length];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const cuts = [...new Set(Array.from({ length: pick([4, 6]) }, () => pick(edges)))].sort((a, b) => a - b);
    yield Array.from({ length: cuts.length >> 1 }, (_, index) => ({
      start: cuts[2 * index],
      end: cuts[2 * index + 1],
      mark: index === 0 ? '' : pick(MARKS),
    }));
  }
}

describe('the truth cases', () => {
  it.each(cases)('$text', (row) => {
    const { post, passage, characters, edges, guards, print } = guard(row.text);
    const [keeps, needs] = [new RegExp(row.if), new RegExp(row.then)];
    const isFalse = (summary: string): boolean => keeps.test(summary) && !needs.test(summary);

    const tempting = [...linesOver(edges)].filter((line) => isFalse(print(line)));
    const allowed = [
      ...tempting.filter((line) => !guards.breach(line)),
      ...tempting.slice(-40).flatMap((line) => [guards.mend(line, 40) ?? []]),
      ...guards.soundClauses(0, characters.length, 40),
    ];
    expect(allowed.map(print).filter(isFalse)).toEqual([]);

    const { text, headline } = post.passages[passage];
    if (headline && isFalse(headline.text)) expect(allowsTitle(post, passage, headline.text)).toBe(false);

    const start = text.indexOf(row.sound);
    expect(start).toBeGreaterThanOrEqual(0);
    expect(guards.breach([{ start, end: start + row.sound.length, mark: '' }])).toBeUndefined();
  });
});
