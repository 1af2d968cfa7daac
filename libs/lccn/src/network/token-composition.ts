import { MAX_WORD_LENGTH } from '#lattice';
import { indexInput, Inputs } from '#tensor';
import type { Blocks } from './blocks.js';

export const DIRECTIONS = ['backward', 'forward'] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** The batch's distinct characters, which are the first level of both tries: [U] */
export const DISTINCT_INPUTS = new Inputs('distinct', { ids: indexInput(1) });
/** For each node of a deeper level, its parent in the level above and its character among the distinct ones. */
const LEVEL = { parents: indexInput(1), characters: indexInput(1) };
export const levelInputs = (direction: Direction, depth: number): Inputs<typeof LEVEL> =>
  new Inputs(`${direction}.${depth}`, LEVEL);
/** For each token, its last node, counted through all levels: [B, M] */
const TOKENS = { nodes: indexInput(2) };
export const trieInputs = (direction: Direction): Inputs<typeof TOKENS> => new Inputs(direction, TOKENS);

/** A fresh LSTM's output is a fifth the size of the position signal that is added to it. */
const OUTPUT_GAIN = 5;

/**
 * One LSTM over a trie of the batch's tokens, a level at a time, so that a shared beginning is read once.
 * Returns each token's last state: [B, M, d / 2].
 */
function readTrie<T>(blocks: Blocks<T>, direction: Direction, embedded: T): T {
  const { ops, width } = blocks;
  const hidden = width / 2;
  const name = `composition.${direction}`;
  const fromCharacter = blocks.dense(`${name}.input`, embedded, width, 4 * hidden); // [U, 4h]
  const recurrent = blocks.matrix(`${name}.recurrent`, hidden, 4 * hidden);

  const advance = (gates: T, previousCell?: T): { cell: T; state: T } => {
    const [input, candidate, forget, output] = ops.split(gates, 4);
    const written = ops.multiply(ops.sigmoid(input), ops.tanh(candidate));
    const cell = previousCell ? ops.add(written, ops.multiply(ops.sigmoid(forget), previousCell)) : written;
    return { cell, state: ops.multiply(ops.sigmoid(output), ops.tanh(cell)) };
  };

  let level = advance(fromCharacter);
  const states = [level.state];
  for (let depth = 1; depth < MAX_WORD_LENGTH; depth++) {
    const { parents, characters } = levelInputs(direction, depth).read(ops);
    const read = ops.gather(fromCharacter, characters);
    const gates = ops.add(read, ops.linear(ops.gather(level.state, parents), recurrent));
    level = advance(gates, ops.gather(level.cell, parents));
    states.push(level.state);
  }
  return ops.gather(ops.scale(ops.concat(states, 0), OUTPUT_GAIN), trieInputs(direction).read(ops).nodes);
}

/** Eq. 1: [B, M, d] */
export function composeTokens<T>(blocks: Blocks<T>): T {
  const { ops } = blocks;
  const characters = ops.gather(blocks.embeddings(), DISTINCT_INPUTS.read(ops).ids); // [U, d]
  return ops.concat(
    DIRECTIONS.map((direction) => readTrie(blocks, direction, characters)),
    2,
  );
}
