import type { Ops } from './ops.js';

export interface Heads {
  width: number;
  heads: number;
}

/** [B, N, d] -> [B, H, N, d / H] */
export function splitHeads<T>(ops: Ops<T>, x: T, { heads }: Heads): T {
  return ops.transpose(ops.reshape(x, [0, 0, heads, -1]), [0, 2, 1, 3]);
}

/** [B, M, d] -> [B, H, d / H, M]: turned once here, and not at each step that reads them. */
export function keyHeads<T>(ops: Ops<T>, x: T, { width, heads }: Heads): T {
  return ops.reshape(ops.transpose(x, [0, 2, 1]), [0, heads, width / heads, -1]);
}

/** [B, H, N, d / H] -> [B, N, d] */
export function mergeHeads<T>(ops: Ops<T>, x: T, { width }: Heads): T {
  return ops.reshape(ops.transpose(x, [0, 2, 1, 3]), [0, 0, width]);
}

/** Scaled queries [B, N, d], keys [B, H, d / H, M], values [B, H, M, d / H], bias [B, 1, 1 or N, M] -> [B, N, d] */
export function attend<T>(ops: Ops<T>, queries: T, keys: T, values: T, bias: T | undefined, heads: Heads): T {
  const scores = ops.matMul(splitHeads(ops, queries, heads), keys);
  const weights = ops.softmax(bias ? ops.add(scores, bias) : scores);
  return mergeHeads(ops, ops.matMul(weights, values), heads);
}
