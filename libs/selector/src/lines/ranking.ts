import { type Guards, type Line, lineLength, textOf } from '#truth';
import { canonical, MAX_LINE_LENGTH } from './choices.js';
import { coverageOf } from './coverage.js';
import type { Grade } from './labels.js';
import { logProbabilityOf, type ScoredLine, searchLines } from './line-search.js';
import type { Chances, Reading } from './proposer.js';
import type { PlacedWindow } from './windows.js';

export interface RankedLine extends ScoredLine {
  score: number;
  grades: Chances<Grade>;
}

/** The terms of a line's score, beside its log probability. They were chosen on validation posts. */
export const WEIGHTS = {
  character: 0.15,
  coverage: 6,
  judge: 6,
  weak: 0.3,
  false: 2,
  ...JSON.parse(process.env.W ?? '{}'),
};
const SEARCHED = 24;
const JUDGED = Number(process.env.JUDGED ?? 12);
/** A line that a guard had to mend is taken to be this much less likely than the one that it came from. */
const MENDING_COST = 1;

const shifted = (line: Line, by: number): Line =>
  line.map(({ start, end, mark }) => ({ start: start + by, end: end + by, mark }));

/** The lines that the guards allow, as places in the passage, the best first. None reaches outside the window. */
export async function rankLines(
  reading: Reading,
  window: PlacedWindow,
  guards: Guards,
): Promise<RankedLine[]> {
  const { choices } = reading;
  const characters = [...window.lattice.text];
  const coverage = coverageOf(window.hint);
  const sound = new Map<string, ScoredLine & { score: number }>();

  const admit = (placed: Line | undefined, least: number): void => {
    if (!placed || placed[0].start < window.start || placed.at(-1)!.end > window.end) return;
    const line = shifted(placed, -window.start);
    const text = textOf(line, characters);
    if (sound.has(text)) return;
    const logProbability = Math.max(least, logProbabilityOf(choices, canonical(line, characters)));
    const score = logProbability + WEIGHTS.character * lineLength(line) + WEIGHTS.coverage * coverage(text);
    sound.set(text, { line, logProbability, score });
  };
  for (const { line, logProbability } of searchLines(choices, SEARCHED, WEIGHTS.character))
    admit(guards.mend(shifted(line, window.start), MAX_LINE_LENGTH), logProbability - MENDING_COST);
  if (sound.size < JUDGED)
    for (const line of guards.soundClauses(window.start, window.end, MAX_LINE_LENGTH))
      if (sound.size === 0 || !guards.breach(line)) admit(line, -Infinity);
  if (sound.size === 0) return [];

  const judged = [...sound.values()].sort((a, b) => b.score - a.score).slice(0, JUDGED);
  const grades = await reading.grade(judged.map(({ line }) => line));
  return judged
    .map(({ line, logProbability, score }, place) => {
      const { G, W, F } = grades[place];
      const verdict = Math.log(G + WEIGHTS.weak * W) - WEIGHTS.false * F;
      return {
        line: shifted(line, window.start),
        logProbability,
        grades: grades[place],
        score: score + WEIGHTS.judge * verdict,
      };
    })
    .sort((a, b) => b.score - a.score);
}
