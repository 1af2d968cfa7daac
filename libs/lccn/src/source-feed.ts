import {
  type FloatTensor,
  type HostFeed,
  indexList,
  indices,
  type IndexTensor,
  MASKED,
  relationFeed,
  type Sources,
} from '#tensor';
import { isWord, type Lattice, MAX_WORD_LENGTH, relativePosition, type Token, tokensOf } from '#lattice';
import type { Shape } from './config.js';
import { CHARACTER_INPUTS, POSITION_INPUTS, relationSpec } from './network/encoder.js';
import {
  type Direction,
  DIRECTIONS,
  DISTINCT_INPUTS,
  levelInputs,
  trieInputs,
} from './network/token-composition.js';
import type { Vocabulary } from './vocabulary.js';

/** The baselines read characters alone. */
export function sourceTokens(lattice: Lattice, shape: Shape): Token[] {
  return tokensOf(shape.architecture === 'lccn' ? lattice : { ...lattice, words: [] });
}

const longest = (lists: { length: number }[]): number => Math.max(...lists.map(({ length }) => length));

/** [B, M] */
export function tokenTable(posts: Token[][], valueOf: (token: Token, post: number) => number): IndexTensor {
  const width = longest(posts);
  const table = indices([posts.length, width]);
  posts.forEach((tokens, post) =>
    tokens.forEach((token, m) => (table.data[post * width + m] = valueOf(token, post))),
  );
  return table;
}

/** [B, 1, 1, M]: zero for the tokens that pass, and masked for the others and for padding. */
export function tokenMask(posts: Token[][], passes: (token: Token, post: number) => boolean): FloatTensor {
  const { data, shape } = tokenTable(posts, (token, post) => Number(passes(token, post)));
  return {
    data: new Float32Array(data).map((passed) => (passed ? 0 : MASKED)),
    shape: [shape[0], 1, 1, shape[1]],
  };
}

/** The first `characters` tokens stand in order, so all but the nearest of them are simply far to one side. */
function writeRelations(
  tokens: Token[],
  characters: number,
  token: Token,
  radius: number,
  row: Int32Array,
): void {
  const [from, to] = [Math.max(0, token.start - radius), Math.min(characters, token.end + radius)];
  row.fill(relativePosition(token, tokens[0], radius), 0, from);
  row.fill(relativePosition(token, tokens[characters - 1], radius), to, characters);
  for (let other = from; other < to; other++) row[other] = relativePosition(token, tokens[other], radius);
  for (let other = characters; other < tokens.length; other++)
    row[other] = relativePosition(token, tokens[other], radius);
}

/** [B, M, M] */
function relationsOf(posts: Token[][], radius: number): IndexTensor {
  const width = longest(posts);
  const relations = indices([posts.length, width, width]);
  posts.forEach((tokens, post) => {
    const characters = tokens.length - tokens.filter(isWord).length;
    tokens.forEach((token, m) =>
      writeRelations(tokens, characters, token, radius, relations.data.subarray((post * width + m) * width)),
    );
  });
  return relations;
}

/** The trie that token-composition.ts reads. `characters` are each post's, as places among the distinct ones. */
function trieFeed(
  posts: Token[][],
  characters: number[][],
  distinct: number,
  direction: Direction,
): HostFeed {
  // Every level starts with one unused node, since an engine cannot run on an empty one.
  const levels = Array.from({ length: MAX_WORD_LENGTH }, () => ({
    parents: [0],
    read: [0],
    nodes: new Map<number, number>(),
  }));
  const nodes = tokenTable(posts, ({ start, end }, post) => {
    const at = (depth: number): number =>
      characters[post][direction === 'forward' ? start + depth : end - 1 - depth];
    let node = at(0);
    for (let depth = 1; depth < end - start; depth++) {
      const level = levels[depth];
      const edge = node * distinct + at(depth);
      if (!level.nodes.has(edge)) {
        level.nodes.set(edge, level.parents.push(node) - 1);
        level.read.push(at(depth));
      }
      node = level.nodes.get(edge)!;
    }
    return node;
  });

  const feed: HostFeed = trieInputs(direction).feed({ nodes });
  const firstNodes = [0, distinct];
  for (let depth = 1; depth < MAX_WORD_LENGTH; depth++) {
    const { parents, read } = levels[depth];
    Object.assign(
      feed,
      levelInputs(direction, depth).feed({ parents: indexList(parents), characters: indexList(read) }),
    );
    firstNodes.push(firstNodes[depth] + parents.length);
  }
  tokenTable(posts, ({ start, end }) => firstNodes[end - start - 1]).data.forEach(
    (first, cell) => (nodes.data[cell] += first),
  );
  return feed;
}

/** The inputs of `embedTokens`. */
function tokenFeed(posts: Token[][], vocabulary: Vocabulary, shape: Shape): HostFeed {
  if (shape.architecture !== 'lccn')
    return CHARACTER_INPUTS.feed({ ids: tokenTable(posts, ({ text }) => vocabulary.idOf(text)) });

  const places = new Map<number, number>();
  const placeOf = (id: number): number => places.get(id) ?? places.set(id, places.size).size - 1;
  const characters = posts.map((tokens) =>
    tokens.filter(({ start, end }) => end - start === 1).map(({ text }) => placeOf(vocabulary.idOf(text))),
  );
  const [backward, forward] = DIRECTIONS.map((direction) =>
    trieFeed(posts, characters, places.size, direction),
  );
  return { ...backward, ...forward, ...DISTINCT_INPUTS.feed({ ids: indexList([...places.keys()]) }) };
}

/** The inputs of `encodeLattice` that say where the tokens stand. */
function positionFeed(posts: Token[][], shape: Shape): HostFeed {
  return {
    ...POSITION_INPUTS.feed({ starts: tokenTable(posts, ({ start }) => start) }),
    ...(shape.architecture === 'lccn' && relationFeed(relationsOf(posts, shape.radius), relationSpec(shape))),
  };
}

export function sourcesOf(posts: Token[][], vocabulary: Vocabulary, shape: Shape): Sources {
  return {
    lengths: posts.map(({ length }) => length),
    embedFeed: tokenFeed(posts, vocabulary, shape),
    encodeFeed: (chosen) =>
      positionFeed(
        chosen.map((post) => posts[post]),
        shape,
      ),
  };
}
