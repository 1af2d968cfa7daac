import { seededRandom } from '#tensor';

export interface Estimate {
  mean: number;
  /** The 95% bootstrap interval. */
  low: number;
  high: number;
}

const RESAMPLES = 1000;
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const rounded = (value: number): number => Number(value.toFixed(2));

/** The sum of `values` over the sum of `weights`, with pairs resampled. Without weights, their mean. */
export function estimate(values: number[], weights = values.map(() => 1)): Estimate {
  const random = seededRandom(1);
  const ratios = Array.from({ length: RESAMPLES }, () => {
    const picked = values.map(() => Math.floor(random() * values.length));
    return sum(picked.map((pair) => values[pair])) / (sum(picked.map((pair) => weights[pair])) || 1);
  }).sort((a, b) => a - b);
  return {
    mean: rounded(sum(values) / (sum(weights) || 1)),
    low: rounded(ratios[RESAMPLES * 0.025]),
    high: rounded(ratios[RESAMPLES * 0.975 - 1]),
  };
}

export const formatEstimate = ({ mean, low, high }: Estimate): string =>
  `${mean.toFixed(1)} (${low.toFixed(1)} to ${high.toFixed(1)})`;
