import { estimateRouge, formatEstimate, type Pair, scoresOf } from '#training';
import { table } from './markdown.js';

/** Each system's ROUGE, and its ROUGE-1 less that of the first system, pair by pair. */
export function compare(title: string, systems: Record<string, string[]>, pairs: Pair[]): string {
  const scored = Object.entries(systems).map(([name, summaries]) => ({
    name,
    scores: scoresOf(summaries, pairs),
  }));
  const rows = scored.map(({ name, scores }, row) => [
    name,
    ...Object.values(estimateRouge(scores)).map(formatEstimate),
    row === 0 ? '' : formatEstimate(estimateRouge(scores, scored[0].scores).rouge1),
  ]);
  return table(title, ['', 'ROUGE-1', 'ROUGE-2', 'ROUGE-L', 'ROUGE-1 less the first row'], rows);
}
