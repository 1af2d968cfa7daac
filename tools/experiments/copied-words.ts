import { lengthOf, openSegmenters, tokensOf } from '#lattice';
import { preparePost } from '#summarize';
import { estimate, formatEstimate, type Pair } from '#training';
import { table } from './markdown.js';

const LENGTHS = ['1', '2', '3 or more'];

/** Table I. Summaries are cut by the first segmenter; a word is copied when it is a token of its post's lattice. */
export async function copiedWords(pairs: Pair[]): Promise<string> {
  const segmenters = await openSegmenters();
  const summaries = pairs.map(({ text, summary }) => {
    const tokens = new Set(tokensOf(preparePost({ text }, segmenters).lattice).map(({ text }) => text));
    const words = segmenters[0].cut(summary).filter((word) => word.trim());
    return words.map((word) => ({
      size: Math.min(lengthOf(word), LENGTHS.length) - 1,
      copied: tokens.has(word),
    }));
  });
  const share = (size: number, copied: boolean): string => {
    const counts = summaries.map(
      (words) => 100 * words.filter((word) => word.size === size && word.copied === copied).length,
    );
    return formatEstimate(
      estimate(
        counts,
        summaries.map(({ length }) => length),
      ),
    );
  };
  const rows = LENGTHS.map((name, size) => [name, share(size, true), share(size, false)]);
  return table('Table I', ['word length', 'copied, %', 'generated, %'], rows);
}
