import { type HostFeed, indexList, paddingFeed, teacherForcedFeed } from '#tensor';
import { type Lattice, lengthOf, MAX_WORD_LENGTH, type Token } from '#lattice';
import type { Shape } from './config.js';
import { canCopy } from './network/decoder.js';
import { SUMMARY_INPUTS } from './network/graphs.js';
import { sourcesOf, sourceTokens } from './source-feed.js';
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
  feed: HostFeed;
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
  const targets = summaries.map((summary, pair) => [
    vocabulary.startOf(pairs[pair].style),
    ...summary.map((character) => vocabulary.idOf(character)),
  ]);
  const sources = sourcesOf(tokens, vocabulary, shape);
  const copyable = (pair: number): Token[] => (canCopy(shape) ? tokens[pair] : []);
  return {
    tokens,
    rows: summaries.map((summary, pair) => continuationsOf(summary, copyable(pair), vocabulary)),
    feed: {
      ...sources.embedFeed,
      ...sources.encodeFeed([...pairs.keys()]),
      ...paddingFeed(sources.lengths),
      ...teacherForcedFeed(
        targets.map(({ length }) => length),
        shape.heads,
      ),
      ...SUMMARY_INPUTS.feed({
        ids: indexList(targets.flat()),
        positions: indexList(targets.flatMap((ids) => [...ids.keys()])),
      }),
    },
  };
}
