import { isWord, type Lattice, type Token } from '#lattice';

export interface Keyword {
  word: string;
  score: number;
}

export type KeywordScorer = (lattices: Lattice[]) => Promise<Keyword[][]>;

const KEYWORD_COUNT = 10;
const HAS_LETTER = /[\p{L}\p{N}]/u;

/** The ten best distinct words. A word that occurs twice has its better score. */
export function topKeywords(tokens: Token[], scoreOf: (token: Token, index: number) => number): Keyword[] {
  const best = new Map<string, number>();
  tokens.forEach((token, index) => {
    if (!isWord(token) || !HAS_LETTER.test(token.text)) return;
    best.set(token.text, Math.max(scoreOf(token, index), best.get(token.text) ?? -Infinity));
  });
  return [...best]
    .sort((a, b) => b[1] - a[1])
    .slice(0, KEYWORD_COUNT)
    .map(([word, score]) => ({ word, score: Number(score.toPrecision(4)) }));
}
