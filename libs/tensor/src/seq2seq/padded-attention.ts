import { attend, type Ops } from '#tensor';
import type { Shape } from '../config.js';
import type { DecoderAttention, RowSet } from './decoder.js';
import type { Memory } from './memory.js';

/** The keys and values of the characters fed so far. Each is [B, H, S, d / H]. */
export type Cache<T> = Record<string, T>;

/** For engines of whole tensors. Rows stay packed for the matrices, and are padded post by post only here. */
export class PaddedAttention<T> implements DecoderAttention<T> {
  readonly cache: Cache<T> = {};

  constructor(
    private readonly ops: Ops<T>,
    private readonly shape: Shape,
    private readonly memory: Memory<T>,
    private readonly past?: Cache<T>,
  ) {}

  toAncestors(name: string, rows: RowSet, queries: T, keys: T, values: T): T {
    const { ops } = this;
    const ancestry = ops.input(`${rows}Ancestry`, 'float32', 4); // [B, 1, K, S]
    const turnedKeys = ops.transpose(this.remember(`${name}.key`, keys), [0, 1, 3, 2]);
    const allValues = this.remember(`${name}.value`, values);
    return this.pack(rows, attend(ops, this.pad(rows, queries), turnedKeys, allValues, ancestry, this.shape));
  }

  toSource(name: string, rows: RowSet, queries: T): T {
    const { ops, memory } = this;
    const [keys, values] = [memory[`${name}.key`], memory[`${name}.value`]];
    const padding = ops.input('padding', 'float32', 4); // [B, 1, 1, M]
    return this.pack(rows, attend(ops, this.pad(rows, queries), keys, values, padding, this.shape));
  }

  toCopyable(queries: T): { attention: T; context: T } {
    const { ops, memory } = this;
    const oneHead = ops.reshape(this.pad('asked', queries), [0, 1, -1, this.shape.width]);
    const scores = ops.matMul(oneHead, memory['copy.key']); // Eq. 5
    const attention = ops.softmax(ops.add(scores, ops.input('copyBias', 'float32', 4))); // Eq. 6
    const context = ops.matMul(attention, memory['copy.value']); // Eq. 7
    return { attention: this.pack('asked', attention), context: this.pack('asked', context) };
  }

  /** One gather reorders the cache, drops what the search abandoned, and lays the rest out for attention. */
  private remember(name: string, fresh: T): T {
    const { ops, shape, past } = this;
    const byHead = (x: T): T => ops.reshape(x, [-1, shape.width / shape.heads]);
    const all = past ? ops.concat([byHead(past[name]), byHead(fresh)], 0) : byHead(fresh);
    return (this.cache[name] = ops.gather(all, ops.input('visibleHeads', 'int32', 3))); // [B, H, S]
  }

  /** [rows, n] -> [B, K, n] */
  private pad(rows: RowSet, packed: T): T {
    return this.ops.gather(packed, this.ops.input(`${rows}RowOfSlot`, 'int32', 2));
  }

  /** [B, ..., K, n] -> [rows, n] */
  private pack(rows: RowSet, padded: T): T {
    return this.ops.gather(this.ops.rows(padded), this.ops.input(`${rows}SlotOfRow`, 'int32', 1));
  }
}
