import type { SearchSettings } from '../config.js';
import type { SearchedPost } from './searcher.js';
import type { Hypothesis } from './word-beam.js';

export function chooseSummary(
  { hypotheses }: SearchedPost,
  _settings: SearchSettings,
): Hypothesis | undefined {
  return hypotheses[0];
}
