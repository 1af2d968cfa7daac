import type { RowBlocks } from './blocks.js';
import type { DecoderAttention } from './decoder.js';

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

/** Eq. 11, with the outer matrix tied to the embeddings. */
function generationLogits<T>(blocks: RowBlocks<T>, features: T, featureWidth: number, shortlist: number): T {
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
  blocks: RowBlocks<T>,
  states: T,
  decoder: DecoderAttention<T>,
  shortlist: number,
): NextToken<T> {
  const { ops, width, shape } = blocks;
  if (shape.architecture === 'transformer') {
    return { generationLogits: generationLogits(blocks, states, width, shortlist) };
  }
  const queries = ops.scale(blocks.project('copy.query', states), 1 / Math.sqrt(width));
  const { attention, context } = decoder.toCopyable(queries);
  const features = ops.sideBySide(states, context);
  return {
    generationLogits: generationLogits(blocks, features, 2 * width, shortlist),
    copy: { attention, gateLogit: blocks.dense('gate', features, 2 * width, 1, 0.1) },
  };
}
