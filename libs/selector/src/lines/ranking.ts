import { type Guards, type Line, type Risks, textOf } from '#truth';
import { canonical, MAX_LINE_LENGTH } from './choices.js';
import type { Grade } from './labels.js';
import { logProbabilityOf, searchLines } from './line-search.js';
import type { Chances, Reading } from './proposer.js';
import { type Traits, traitsIn } from './traits.js';
import type { PlacedWindow } from './windows.js';

export interface RankedLine {
  line: Line;
  score: number;
}

export interface JudgedLine extends RankedLine {
  /** The judge's chance that it is good. */
  good: number;
}

/** What each trait adds to a line's log probability. These were fitted to blind readings of validation posts. */
const WEIGHTS: Traits & Risks = {
  length: 0.19,
  coverage: 10.5,
  startsInClause: -0.7,
  startsInSentence: -1,
  startsLate: -0.2,
  endsInClause: -1,
  joints: -1.5,
  innerCuts: -1.4,
  runOns: -2.3,
  splitWords: -3,
  sentences: -1.6,
  clutter: -5,
  lostLeads: -2,
  cutLists: -4,
  grafts: -1,
  borrowedSubjects: -1.2,
  headless: -0.7,
  lostVoice: -2.5,
  lostContrast: -1.3,
  unfinished: -0.7,
};
const SEARCHED = 16;
/** So many of the best lines are also offered as whole clauses. */
const WIDENED = 3;
const JUDGED = 9;
/** A line that a guard had to mend is taken to be this much less likely than the one that it came from. */
const MENDING_COST = 1;
const WIDENING_COST = 4;

/** What the judge adds. A weak line is still of some use, and a garbled or false one is worse than none. */
const verdictOf = ({ G, W, X, F }: Chances<Grade>): number => 5.5 * Math.log(G + 0.3 * W) - 5 * X - 8 * F;

function weigh(traits: Traits | Risks): number {
  let sum = 0;
  for (const trait in traits) {
    const count = traits[trait as keyof typeof traits] as number;
    if (count !== 0) sum += WEIGHTS[trait as keyof typeof WEIGHTS] * count;
  }
  return sum;
}

const bestFirst = (a: RankedLine, b: RankedLine): number => b.score - a.score;

const shifted = (line: Line, by: number): Line =>
  line.map(({ start, end, mark }) => ({ start: start + by, end: end + by, mark }));

/** The lines that the guards allow, as places in the window, scored without the judge. */
function soundLines({ choices }: Reading, window: PlacedWindow, guards: Guards): RankedLine[] {
  const characters = [...window.lattice.text];
  const traitsOf = traitsIn(window);
  const sound = new Map<string, RankedLine>();
  const admit = (placed: Line | undefined, least: number): void => {
    if (!placed || placed[0].start < window.start || placed.at(-1)!.end > window.end) return;
    const line = shifted(placed, -window.start);
    const text = textOf(line, characters);
    if (sound.has(text)) return;
    const logProbability = Math.max(least, logProbabilityOf(choices, canonical(line, characters)));
    sound.set(text, { line, score: logProbability + weigh(traitsOf(line)) + weigh(guards.risks(placed)) });
  };

  const tried = new Set<string>();
  const offer = (line: Line, least: number): void => {
    const key = JSON.stringify(line);
    if (!tried.has(key)) admit(guards.mend(line, MAX_LINE_LENGTH), least);
    tried.add(key);
  };

  const searched = searchLines(choices, SEARCHED, WEIGHTS);
  for (const { line, logProbability } of searched)
    offer(shifted(line, window.start), logProbability - MENDING_COST);
  for (const { line, logProbability } of searched.slice(0, WIDENED))
    for (const plainer of guards.plainerLines(shifted(line, window.start), MAX_LINE_LENGTH))
      offer(plainer, logProbability - WIDENING_COST);
  if (sound.size < JUDGED)
    for (const line of guards.soundClauses(window.start, window.end, MAX_LINE_LENGTH))
      if (sound.size === 0 || !guards.breach(line)) admit(line, -Infinity);
  return [...sound.values()];
}

/** The lines that the guards allow, as places in the passage, the best first. None reaches outside the window. */
export async function rankLines(
  reading: Reading,
  window: PlacedWindow,
  guards: Guards,
): Promise<JudgedLine[]> {
  const judged = soundLines(reading, window, guards).sort(bestFirst).slice(0, JUDGED);
  if (judged.length === 0) return [];
  const grades = await reading.grade(judged.map(({ line }) => line));
  return judged
    .map(({ line, score }, place) => ({
      line: shifted(line, window.start),
      score: score + verdictOf(grades[place]),
      good: grades[place].G,
    }))
    .sort(bestFirst);
}
