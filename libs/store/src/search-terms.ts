const WORD_RUNS = /[\p{L}\p{N}]{2,}/gu;

/**
 * Each pair of neighbouring letters or digits, in lower case, packed into an integer. A text that holds a word
 * has all of the word's terms, so an index on them finds two-character names, which trigrams cannot.
 * The stored rows hold these numbers: a change here needs a migration.
 */
export function searchTerms(text: string): number[] {
  const terms = new Set<number>();
  for (const [run] of text.toLowerCase().matchAll(WORD_RUNS)) {
    for (let at = 1; at < run.length; at++) terms.add((run.charCodeAt(at - 1) << 16) | run.charCodeAt(at));
  }
  return [...terms];
}
