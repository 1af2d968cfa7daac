import { type Line, MARKS } from '#truth';
import { type Choice, type Choices, MAX_LINE_LENGTH, STOP } from './choices.js';

export interface ScoredLine {
  line: Line;
  logProbability: number;
}

interface Partial extends ScoredLine {
  length: number;
  /** With its rewards. */
  score: number;
}

const BEAM = 8;
const MOST_STRETCHES = 5;
/** Of each choice, the best few options that are not too unlikely are tried. */
const TRIED = { options: 5, leastLogProbability: -6 };
/** What a choice costs when it is none of the options, as a cut that a guard made inside a word. */
const UNLISTED = -8;

function likeliest(
  { options, logProbabilities }: Choice,
  most = TRIED.options,
): [option: number, logProbability: number][] {
  const likely: [number, number][] = [];
  logProbabilities.forEach((logProbability, place) => {
    if (logProbability > TRIED.leastLogProbability) likely.push([options[place], logProbability]);
  });
  return likely.sort((a, b) => b[1] - a[1]).slice(0, most);
}

/** What each character and each joint adds to a line's log probability. */
export interface Rewards {
  length: number;
  joints: number;
}

/** A beam search over whole stretches. The lines are best first, with their rewards. */
export function searchLines(choices: Choices, count: number, rewards: Rewards): ScoredLine[] {
  const partial = (line: Line, length: number, logProbability: number): Partial => {
    const score = logProbability + rewards.length * length + rewards.joints * line.length;
    return { line, length, logProbability, score };
  };
  const bestFirst = (a: Partial, b: Partial): number => b.score - a.score;
  const finished: Partial[] = [];
  let beam: Partial[] = [partial([], 0, 0)];
  for (let step = 0; beam.length > 0; step++) {
    const longer: Partial[] = [];
    const least = finished.sort(bestFirst)[count - 1]?.score ?? -Infinity;
    for (const { line, length, logProbability, score } of beam) {
      const mostGain = rewards.length * (MAX_LINE_LENGTH - length) + rewards.joints;
      if (score + Math.max(0, mostGain) < least) continue;
      const last = line.at(-1);
      const starts = choices.start(last, length);
      if (last) finished.push(partial(line, length, logProbability + starts.logProbabilities[0]));
      if (step === MOST_STRETCHES) continue;
      for (const [start, ofStart] of likeliest(starts)) {
        if (start === STOP || score + ofStart + mostGain < least) continue;
        const [[place, ofMark]] = last ? likeliest(choices.mark(last, start), 1) : [[0, 0]];
        const mark = MARKS[place];
        for (const [end, ofEnd] of likeliest(choices.end(start, length + mark.length))) {
          if (length + mark.length + end - start > MAX_LINE_LENGTH) continue;
          longer.push(
            partial(
              [...line, { start, end, mark }],
              length + mark.length + end - start,
              logProbability + ofStart + ofMark + ofEnd,
            ),
          );
        }
      }
    }
    beam = longer.sort(bestFirst).slice(0, step === 0 ? 2 * BEAM : BEAM);
  }
  return finished.sort(bestFirst).slice(0, count);
}

export const logProbabilityOf = (choices: Choices, line: Line): number =>
  choices
    .path(line)
    .reduce((sum, [{ logProbabilities }, taken]) => sum + (logProbabilities[taken] ?? UNLISTED), 0);
