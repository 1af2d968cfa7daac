import { BRANCH_GAIN, type RowBlocks } from './blocks.js';

/** Every row is fed a character. Those that are not still feeding a word are also asked for their next token. */
export type RowSet = 'fed' | 'asked';

/** The decoder's three attentions. They alone depend on which post a row belongs to. Queries and results are [rows, d]. */
export interface DecoderAttention<T> {
  /** Over each row's own ancestors and itself. `keys` and `values` are the fed rows', and are kept for later steps. */
  toAncestors(name: string, rows: RowSet, queries: T, keys: T, values: T): T;
  toSource(name: string, rows: RowSet, queries: T): T;
  /** Eq. 5-7 for the asked rows. `attention` is [rows, M], and zero for a word that a selector left out. */
  toCopyable(queries: T): { attention: T; context: T };
}

/**
 * Feeds one character to each row. A row attends to its own ancestors, so training's whole summaries and the
 * search's trees of prefixes take the same path. Returns s_t [rows, d], for `askedRows` or else for all.
 */
export function decodeRows<T>(blocks: RowBlocks<T>, attention: DecoderAttention<T>, askedRows?: T): T {
  const { ops, shape } = blocks;
  const output = (name: string, context: T): T => blocks.project(`${name}.output`, context, BRANCH_GAIN);

  let rows: RowSet = 'fed';
  const fed = ops.gather(blocks.embeddings(), ops.input('fedIds', 'int32', 1));
  let x = blocks.positioned(fed, ops.input('fedPositions', 'int32', 1));
  for (let layer = 0; layer < shape.decoderLayers; layer++) {
    const [self, cross] = [`self.${layer}`, `cross.${layer}`];
    let normalized = blocks.normalize(x);
    const keys = blocks.project(`${self}.key`, normalized);
    const values = blocks.project(`${self}.value`, normalized);
    if (askedRows && layer === shape.decoderLayers - 1) {
      // A row that only feeds a word has now left all that later rows will read of it.
      [x, normalized] = [ops.gather(x, askedRows), ops.gather(normalized, askedRows)];
      rows = 'asked';
    }
    const context = attention.toAncestors(self, rows, blocks.query(self, normalized), keys, values);
    x = ops.add(x, ops.dropout(output(self, context)));
    x = blocks.residual(x, (h) => output(cross, attention.toSource(cross, rows, blocks.query(cross, h))));
    x = blocks.residual(x, (h) => blocks.feedForward(`decoder.${layer}`, h));
  }
  return blocks.normalize(x);
}
