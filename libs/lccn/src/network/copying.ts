import type { Blocks } from './blocks.js';
import { type Memory, RowLayout } from './decoder.js';

/** The terms of Eq. 8, for each row that is asked for its next token. */
export interface NextToken<T> {
  /** Eq. 11 before its softmax: [rows, shortlist] */
  generationLogits: T;
  /** Absent from the plain Transformer. */
  copy?: {
    /** Eq. 9 before its sigmoid: [rows, 1] */
    gateLogit: T;
    /** Eq. 6: [rows, M] */
    attention: T;
  };
}

/** Eq. 5-7. `copyBias` [B, 1, 1, M] masks padding, and the words that a selector left out. */
function copyAttention<T>(blocks: Blocks<T>, states: T, memory: Memory<T>): { attention: T; context: T } {
  const { ops, width } = blocks;
  const layout = new RowLayout(ops, 'asked');
  const queries = layout.pad(ops.scale(blocks.project('copy.query', states), 1 / Math.sqrt(width)));
  const scores = ops.matMul(ops.reshape(queries, [0, 1, -1, width]), memory['copy.key']); // Eq. 5
  const attention = ops.softmax(ops.add(scores, ops.input('copyBias', 'float32', 4))); // Eq. 6
  return {
    attention: layout.pack(attention),
    context: layout.pack(ops.matMul(attention, memory['copy.value'])),
  }; // Eq. 7
}

/** Eq. 11, with the outer matrix tied to the embeddings. */
function generationLogits<T>(blocks: Blocks<T>, features: T, featureWidth: number, shortlist: number): T {
  const { ops, width, shape } = blocks;
  const hidden = ops.scale(
    blocks.dense('generation.hidden', features, featureWidth, width, 0.5),
    1 / Math.sqrt(width),
  );
  const listed = (table: T): T =>
    shortlist < shape.vocabularySize ? ops.firstRows(table, shortlist) : table;
  return ops.linear(
    hidden,
    listed(blocks.embeddings()),
    listed(blocks.bias('generation', shape.vocabularySize)),
  );
}

export function nextToken<T>(
  blocks: Blocks<T>,
  states: T,
  memory: Memory<T>,
  shortlist: number,
): NextToken<T> {
  const { ops, width, shape } = blocks;
  if (shape.architecture === 'transformer') {
    return { generationLogits: generationLogits(blocks, states, width, shortlist) };
  }
  const { attention, context } = copyAttention(blocks, states, memory);
  const features = ops.concat([states, context], 1);
  return {
    generationLogits: generationLogits(blocks, features, 2 * width, shortlist),
    copy: { attention, gateLogit: blocks.dense('gate', features, 2 * width, 1, 0.1) },
  };
}
