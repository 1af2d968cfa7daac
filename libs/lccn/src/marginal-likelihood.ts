import type { Continuations } from './pair-batch.js';

export function logAddExp(a: number, b: number): number {
  const larger = Math.max(a, b);
  return larger === -Infinity ? larger : larger + Math.log1p(Math.exp(-Math.abs(a - b)));
}

/** Eq. 8's two terms, for every row of a batch. */
export interface StepProbabilities {
  /** p_gen times gen() of the row's `generatedId`: [rows] */
  generated: Float32Array;
  /** p_copy times a_t: [rows, M] */
  copied: Float32Array;
}

export interface Likelihood {
  /** log P(y) of each summary. */
  logProbabilities: number[];
  /** The derivative of their sum by each probability that was given. */
  gradient: StepProbabilities;
}

/** Keeps a probability that float32 rounded to zero from making the loss infinite. */
const SMALLEST = 1e-30;

interface Step {
  from: number;
  to: number;
  term: keyof StepProbabilities;
  cell: number;
}

/**
 * Eq. 12, summed over all segmentations. The recursion is run backward as well, which gives the exact gradient,
 * so that none of its many small steps has to be a tensor operation.
 */
export function marginalLikelihood(
  summaries: Continuations[][],
  probabilities: StepProbabilities,
): Likelihood {
  const { generated, copied } = probabilities;
  const tokens = copied.length / generated.length;
  const gradient = { generated: new Float32Array(generated.length), copied: new Float32Array(copied.length) };
  const logOf = ({ term, cell }: Step): number => Math.log(probabilities[term][cell] + SMALLEST);

  let row = 0;
  const logProbabilities = summaries.map((positions) => {
    const steps: Step[] = [];
    positions.forEach(({ generatedId, copies }, from) => {
      if (generatedId !== undefined) steps.push({ from, to: from + 1, term: 'generated', cell: row });
      for (const { token, length } of copies)
        steps.push({ from, to: from + length, term: 'copied', cell: row * tokens + token });
      row++;
    });

    const before = [0, ...positions.map(() => -Infinity)];
    for (const step of steps) before[step.to] = logAddExp(before[step.to], before[step.from] + logOf(step));
    const total = before[positions.length];

    const after = [...positions.map(() => -Infinity), 0];
    for (const step of steps.reverse()) {
      after[step.from] = logAddExp(after[step.from], logOf(step) + after[step.to]);
      gradient[step.term][step.cell] = Math.exp(before[step.from] + after[step.to] - total);
    }
    return total;
  });
  return { logProbabilities, gradient };
}
