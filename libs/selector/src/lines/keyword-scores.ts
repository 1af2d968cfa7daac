import { type Keyword, topKeywords } from '../keywords/keywords.js';
import { tokensOf } from '#lattice';
import type { Reading } from './proposer.js';

/** By the first letter of jieba's tag: names and nouns say what a post is about, verbs less, and the rest hardly. */
const TAG_WEIGHTS: Record<string, number> = {
  n: 1,
  e: 1,
  j: 1,
  l: 0.7,
  i: 0.7,
  v: 0.6,
  a: 0.5,
  s: 0.5,
  b: 0.4,
};
const OTHER_TAG_WEIGHT = 0.15;
/** A word that only another segmenter finds is often half of two others. */
const UNTAGGED_WEIGHT = 0.1;

/** Section III-E's keywords: the words that a good line is likeliest to keep. */
export function keywordsOf({ window, kept }: Reading): Keyword[] {
  const tags = new Map<number, { end: number; tag: string }>();
  let at = 0;
  for (const [length, tag] of window.tagged) tags.set(at, { end: (at += length), tag });
  return topKeywords(tokensOf(window.lattice), ({ start, end }) => {
    const tagged = tags.get(start);
    const weight = tagged?.end === end ? (TAG_WEIGHTS[tagged.tag[0]] ?? OTHER_TAG_WEIGHT) : UNTAGGED_WEIGHT;
    return (weight * kept.subarray(start, end).reduce((sum, chance) => sum + chance)) / (end - start);
  });
}
