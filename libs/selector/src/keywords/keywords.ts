import { isWord, type Lattice, type Token } from '#lattice';
import { nameCompleter } from './names.js';
import { mayBeKeyword } from './stop-words.js';

export interface Keyword {
  word: string;
  score: number;
}

export type KeywordScorer = (lattices: Lattice[]) => Promise<Keyword[][]>;

const KEYWORD_COUNT = 10;

/** The ten best words, none inside another: 博物馆 stands for 博物 too. A word that occurs twice has its better score. */
export function topKeywords(tokens: Token[], scoreOf: (token: Token, index: number) => number): Keyword[] {
  const best = new Map<string, number>();
  const complete = nameCompleter(tokens);
  tokens.forEach((token, index) => {
    if (!isWord(token) || !mayBeKeyword(token.text)) return;
    // 20[日起], 12[号线]: the first character belongs to the number.
    if (/^\d[年月日号时点岁]/.test(tokens[token.start - 1]?.text + token.text)) return;
    const word = complete(token);
    best.set(word, Math.max(scoreOf(token, index), best.get(word) ?? -Infinity));
  });
  let keywords: Keyword[] = [];
  for (const [word, score] of [...best].sort((a, b) => b[1] - a[1])) {
    if (keywords.length === KEYWORD_COUNT) break;
    if (keywords.some((kept) => kept.word.includes(word))) continue;
    keywords = [
      ...keywords.filter((kept) => !word.includes(kept.word)),
      { word, score: Number(score.toPrecision(4)) },
    ];
  }
  return keywords;
}
