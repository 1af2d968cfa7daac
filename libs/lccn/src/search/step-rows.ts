import { type HostTensor, indexList } from '#tensor';
import type { RowSet } from '../network/decoder.js';
import type { Prefix } from './prefix.js';
import type { WordBeamSearch } from './word-beam.js';

/** For each post, the prefixes that get a row in a step. */
export type StepRows = Record<RowSet, Prefix[][]>;

/** Algorithm 1's line 7, for both beams of every post. */
export function stepRows(searches: WordBeamSearch[]): StepRows {
  const asked = searches.map(({ ready }) => ready.map(({ prefix }) => prefix));
  const fed = searches.map(({ feeding }, post) => [
    ...new Set([...asked[post], ...feeding.map(({ prefix }) => prefix)]),
  ]);
  // A graph needs a row to answer for, even when every hypothesis is feeding a word.
  if (asked.every(({ length }) => length === 0)) {
    const post = fed.findIndex(({ length }) => length > 0);
    asked[post].push(fed[post][0]);
  }
  let row = 0;
  for (const prefixes of fed) for (const prefix of prefixes) prefix.row = row++;
  return { fed, asked };
}

/** The inputs of a step that every engine reads. */
export function rowFeed({ fed, asked }: StepRows): Record<string, HostTensor> {
  const list = (posts: Prefix[][], valueOf: (prefix: Prefix, post: number) => number): HostTensor => {
    const values: number[] = [];
    posts.forEach((prefixes, post) => prefixes.forEach((prefix) => values.push(valueOf(prefix, post))));
    return indexList(values);
  };
  return {
    fedIds: list(fed, ({ id }) => id),
    fedPositions: list(fed, ({ depth }) => depth),
    askedRows: list(asked, ({ row }) => row),
    askedPosts: list(asked, (_, post) => post),
  };
}
