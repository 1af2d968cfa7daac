import type { PkusegModel } from './model-folder.js';

const WORD_LENGTHS = [6, 5, 4, 3, 2];
const NO_WORD = '**noWord';
const MOST_WORDS_IN_A_TERM = 7;

/** The classes that the models were trained with. Their letters lack ｊ, so these do too. */
function classOf(character: string): string {
  if ('-._,|/*:'.includes(character)) return '&';
  if (/[0-9０-９几二三四五六七八九十千万亿兆零％]/.test(character)) return '**Num';
  return /[Ａ-Ｚａ-ｉｋ-ｚ／・－]/.test(character) ? '**Letter' : character;
}

function featuresAt(nodes: string[], at: number, words: Set<string>): string[] {
  const [second, first, here, next, afterNext] = [-2, -1, 0, 1, 2].map((offset) => nodes[at + offset]);
  const wordsFrom = (startOf: (length: number) => number): string[] =>
    WORD_LENGTHS.map((length) => {
      const start = startOf(length);
      const text =
        start >= 0 && start + length <= nodes.length ? nodes.slice(start, start + length).join('') : '';
      return words.has(text) ? text : NO_WORD;
    });
  const [endingHere, startingHere] = [wordsFrom((length) => at - length + 1), wordsFrom(() => at)];
  const [endingBefore, startingAfter] = [wordsFrom((length) => at - length), wordsFrom(() => at + 1)];
  const meetings = (name: string, lefts: string[], rights: string[]): string[] =>
    lefts.flatMap((left) => rights.map((right) => `${name}.${left}*${right}`));

  return [
    `c.${here}`,
    ...(first ? [`c-1.${first}`, `c-1c.${first}.${here}`] : []),
    ...(next ? [`c1.${next}`, `cc1.${here}.${next}`] : []),
    ...(second ? [`c-2.${second}`, `c-2c-1.${second}.${first}`] : []),
    ...(afterNext ? [`c2.${afterNext}`] : []),
    ...endingHere.map((word) => `w-1.${word}`),
    ...startingHere.map((word) => `w1.${word}`),
    ...meetings('ww.l', endingBefore, startingHere),
    ...meetings('ww.r', endingHere, startingAfter),
  ];
}

/** Viterbi, from the last character back, which breaks ties as PKUSEG does. */
function bestTags(characters: string[], { words, features, begins, weights }: PkusegModel): number[] {
  const tags = begins.length;
  const nodes = characters.map(classOf);
  const transition = (from: number, to: number): number => weights[(features.size + to) * tags + from];
  const successors: number[][] = [];
  let ahead: number[] | undefined;

  for (let at = nodes.length - 1; at >= 0; at--) {
    // Feature 0 is on at every character.
    const active = [0, ...featuresAt(nodes, at, words).flatMap((feature) => features.get(feature) ?? [])];
    successors[at] = [];
    ahead = begins.map((_, tag) => {
      const onward = ahead?.map((score, next) => score + transition(tag, next)) ?? [0];
      const best = Math.max(...onward);
      successors[at][tag] = onward.lastIndexOf(best);
      return active.reduce((sum, feature) => sum + weights[feature * tags + tag], best);
    });
  }
  const path = [ahead!.indexOf(Math.max(...ahead!))];
  for (let at = 1; at < nodes.length; at++) path.push(successors[at - 1][path[at - 1]]);
  return path;
}

/** Joins neighbours that make a term, longest runs first, unless each of them is a term itself. */
function joinTerms(words: string[], terms: Set<string>): string[] {
  for (let count = MOST_WORDS_IN_A_TERM; count >= 2 && terms.size > 0; count--) {
    for (let at = 0; at + count <= words.length; at++) {
      const run = words.slice(at, at + count);
      if (terms.has(run.join('')) && !run.every((word) => terms.has(word)))
        words.splice(at, count, run.join(''));
    }
  }
  return words;
}

export function cutWithPkuseg(text: string, model: PkusegModel): string[] {
  return (text.match(/\s+|\S+/g) ?? []).flatMap((stretch) => {
    if (!stretch.trim()) return [stretch];
    const characters = [...stretch];
    const words: string[] = [];
    bestTags(characters, model).forEach((tag, at) => {
      if (at === 0 || model.begins[tag]) words.push(characters[at]);
      else words[words.length - 1] += characters[at];
    });
    return joinTerms(words, model.terms);
  });
}
