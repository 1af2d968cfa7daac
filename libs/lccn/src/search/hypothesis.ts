import type { Prefix } from '#tensor';
import { logAddExp } from '../marginal-likelihood.js';
import type { Emission } from './next-tokens.js';

/** The last token of one segmentation. */
export interface PathStep {
  text: string;
  /** The lattice token that it was copied from, or -1. */
  copiedFrom: number;
  /** Of the whole path up to here. */
  logProbability: number;
  previous?: PathStep;
}

export interface Scored {
  /** Summed over the segmentations that were merged into it. */
  logProbability: number;
  /** For the salience of its text. */
  reward: number;
}

export interface Hypothesis extends Scored {
  text: string;
  /** In characters; a finished hypothesis counts its end mark too. */
  length: number;
  /** The likeliest of its segmentations. */
  path?: PathStep;
  prefix: Prefix;
  /** The ids of a word's characters that have still to be fed. */
  unfed: number[];
}

export interface Candidate extends Scored {
  parent: Hypothesis;
  emission: Emission;
  copiedFrom: number;
}

/** Both were chosen on validation pairs. A smaller offset favours shorter summaries. */
const OVERLAP_WEIGHT = 6;
const LENGTH_OFFSET = 8;

export const scoreOf = ({ logProbability, reward }: Scored): number => logProbability + reward;
export const averageScore = (hypothesis: Hypothesis): number => scoreOf(hypothesis) / hypothesis.length;
export const averageLogProbability = ({ logProbability, length }: Hypothesis): number =>
  logProbability / length;

/** Line 31's `avgLogProb`, plus the reward over the length, as in an F1. */
export function finalScore(hypothesis: Hypothesis): number {
  return (
    averageLogProbability(hypothesis) +
    (OVERLAP_WEIGHT * hypothesis.reward) / (hypothesis.length + LENGTH_OFFSET)
  );
}

export function extend(
  { parent, emission, logProbability, reward, copiedFrom }: Candidate,
  text: string,
): Hypothesis {
  const isEnd = emission.ids.length === 0;
  const pathLogProbability = (parent.path?.logProbability ?? 0) + logProbability - parent.logProbability;
  return {
    text,
    length: parent.length + (isEnd ? 1 : emission.ids.length),
    logProbability,
    reward,
    path: isEnd
      ? parent.path
      : { text: emission.text, copiedFrom, logProbability: pathLogProbability, previous: parent.path },
    prefix: parent.prefix,
    unfed: emission.ids,
  };
}

/** Line 14. */
export function merge(kept: Hypothesis, other: Hypothesis): void {
  kept.logProbability = logAddExp(kept.logProbability, other.logProbability);
  if (other.path!.logProbability > kept.path!.logProbability) kept.path = other.path;
}
