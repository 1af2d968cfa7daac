import { floats, type HostTensor, indexList, indices, MASKED } from '#tensor';
import { type Lattice, lengthOf, MAX_WORD_LENGTH, type Token } from '#lattice';
import type { Shape } from './config.js';
import { rowLayoutFeed } from './row-layout.js';
import { sourceFeed, sourceTokens } from './source-feed.js';
import { END, UNKNOWN, type Vocabulary } from './vocabulary.js';

export interface LatticePair {
  lattice: Lattice;
  summary: string;
  style: string;
}

/** The ways in which a summary can go on from one position. */
export interface Continuations {
  /** The id whose generation writes the next character, unless it can only be copied. */
  generatedId: number | undefined;
  /** The source tokens that match here. */
  copies: { token: number; length: number }[];
}

export interface PairBatch {
  feed: Record<string, HostTensor>;
  tokens: Token[][];
  /** For each pair, a row for each character of its summary and one for the end mark. */
  rows: Continuations[][];
}

function continuationsOf(summary: string[], tokens: Token[], vocabulary: Vocabulary): Continuations[] {
  const places = new Map<string, number[]>();
  tokens.forEach(({ text }, token) => places.set(text, [...(places.get(text) ?? []), token]));
  const rows = summary.map((character, position): Continuations => {
    const copies: Continuations['copies'] = [];
    let text = '';
    for (const next of summary.slice(position, position + MAX_WORD_LENGTH)) {
      text += next;
      for (const token of places.get(text) ?? []) copies.push({ token, length: lengthOf(text) });
    }
    const id = vocabulary.idOf(character);
    return { generatedId: id === UNKNOWN && places.has(character) ? undefined : id, copies };
  });
  return [...rows, { generatedId: END, copies: [] }];
}

/** The inputs of the teacher-forced pass, and what Eq. 12 needs to score its outputs. */
export function pairBatch(pairs: LatticePair[], vocabulary: Vocabulary, shape: Shape): PairBatch {
  const tokens = pairs.map(({ lattice }) => sourceTokens(lattice, shape));
  const summaries = pairs.map(({ summary }) => [...summary]);
  const fed = summaries.map((summary, pair) => [
    vocabulary.startOf(pairs[pair].style),
    ...summary.map((character) => vocabulary.idOf(character)),
  ]);
  const counts = fed.map(({ length }) => length);
  const slots = Math.max(...counts);
  const ancestry = floats([1, 1, slots, slots]);
  for (let row = 0; row < slots; row++) ancestry.data.fill(MASKED, row * slots + row + 1, (row + 1) * slots);

  const source = sourceFeed(tokens, vocabulary, shape);
  const layout = rowLayoutFeed('fed', counts);
  const visibleHeads = indices([pairs.length, shape.heads, slots]);
  visibleHeads.data.forEach((_, cell) => {
    const [postHead, slot] = [Math.floor(cell / slots), cell % slots];
    const row = layout.fedRowOfSlot.data[Math.floor(postHead / shape.heads) * slots + slot];
    visibleHeads.data[cell] = row * shape.heads + (postHead % shape.heads);
  });
  const copyable = (pair: number): Token[] => (shape.architecture === 'transformer' ? [] : tokens[pair]);
  return {
    tokens,
    rows: summaries.map((summary, pair) => continuationsOf(summary, copyable(pair), vocabulary)),
    feed: {
      ...source,
      ...layout,
      ...rowLayoutFeed('asked', counts),
      fedAncestry: ancestry,
      visibleHeads,
      copyBias: source.padding,
      fedIds: indexList(fed.flat()),
      fedPositions: indexList(fed.flatMap((ids) => ids.map((_, position) => position))),
    },
  };
}
