import { type Lattice, tokensOf } from '#lattice';
import { type Keyword, type KeywordScorer, topKeywords } from './keywords.js';

/** Table IV's TF-IDF, with jieba's table of inverse document frequencies. A word that it lacks has the median. */
export async function openTfidf(): Promise<KeywordScorer> {
  const { idf } = await import('@node-rs/jieba/dict.js');
  const rarity = new Map<string, number>();
  for (const [, word, value] of Buffer.from(idf)
    .toString()
    .matchAll(/^(\S+) (\S+)/gm))
    rarity.set(word, Number(value));
  const median = Float64Array.from(rarity.values()).sort()[rarity.size >> 1];

  const keywordsOf = (lattice: Lattice): Keyword[] => {
    const tokens = tokensOf(lattice);
    const counts = new Map<string, number>();
    for (const { text } of tokens) counts.set(text, (counts.get(text) ?? 0) + 1);
    return topKeywords(
      tokens,
      ({ text }) => (counts.get(text)! / lattice.words.length) * (rarity.get(text) ?? median),
    );
  };
  return (lattices) => Promise.resolve(lattices.map(keywordsOf));
}
