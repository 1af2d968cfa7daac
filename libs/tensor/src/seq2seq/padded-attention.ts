import { attend, type Heads } from '../attention.js';
import { floatInput, indexInput, Inputs, type TensorsOf } from '../inputs.js';
import type { Ops } from '../ops.js';
import type { KvCache, Memory } from './memory.js';
import type { DecoderAttention, PointerAttention } from './seq2seq.js';
import type { RowSet } from './step-rows.js';

/** Each sequence has K slots, which its rows fill from the first. */
const LAYOUT = {
  rowOfSlot: indexInput(2), // [B, K]
  slotOfRow: indexInput(1), // [rows]
  /** Lets a row see itself and its ancestors: [B or 1, 1, K, S] */
  mask: floatInput(4),
};
export const LAYOUT_INPUTS = { input: new Inputs('input', LAYOUT), output: new Inputs('output', LAYOUT) };
/** The new cache, as places among the heads of the old one and then of the input rows: [B, H, S] */
export const CACHE_INPUTS = new Inputs('cache', { indices: indexInput(3) });
/** Masks what follows each source: [B, 1, 1, M] */
export const PADDING_INPUTS = new Inputs('source', { padding: floatInput(4) });

/** For back ends of whole tensors. Rows stay packed for the matrices, and are padded by sequence only here. */
export class PaddedAttention<T> implements DecoderAttention<T> {
  readonly cache: KvCache<T> = {};
  private readonly layouts: Record<RowSet, TensorsOf<typeof LAYOUT_INPUTS.input, T>>;
  private readonly cacheIndices: T;

  /** Without a `past` it is a teacher-forced pass, in which every row is an output row. */
  constructor(
    private readonly ops: Ops<T>,
    private readonly heads: Heads,
    private readonly memory: Memory<T>,
    private readonly padding: T,
    private readonly past?: KvCache<T>,
  ) {
    const input = LAYOUT_INPUTS.input.read(ops);
    this.layouts = { input, output: past ? LAYOUT_INPUTS.output.read(ops) : input };
    this.cacheIndices = CACHE_INPUTS.read(ops).indices;
  }

  self(name: string, rows: RowSet, queries: T, keys: T, values: T): T {
    const { ops } = this;
    const cached = (this.cache[name] = {
      keys: this.extend(this.past?.[name].keys, keys),
      values: this.extend(this.past?.[name].values, values),
    });
    const transposedKeys = ops.transpose(cached.keys, [0, 1, 3, 2]);
    const { mask } = this.layouts[rows];
    return this.pack(
      rows,
      attend(ops, this.pad(rows, queries), transposedKeys, cached.values, mask, this.heads),
    );
  }

  cross(name: string, rows: RowSet, queries: T): T {
    const { keys, values } = this.memory[name];
    return this.pack(rows, attend(this.ops, this.pad(rows, queries), keys, values, this.padding, this.heads));
  }

  /** Scores and weights are [B, 1, K, M]. */
  pointer(name: string): PointerAttention<T> {
    const { ops } = this;
    const { keys, values } = this.memory[name];
    return {
      dotKeys: (queries) =>
        ops.matMul(ops.reshape(this.pad('output', queries), [0, 1, -1, this.heads.width]), keys),
      softmax: (scores, bias) => ops.softmax(ops.add(scores, bias)),
      sumValues: (weights) => this.pack('output', ops.matMul(weights, values)),
      byRow: (weights) => this.pack('output', weights),
    };
  }

  /** One gather reorders the cache, drops what the search abandoned, and lays the rest out for attention. */
  private extend(past: T | undefined, fresh: T): T {
    const { ops } = this;
    const byHead = (x: T): T => ops.reshape(x, [-1, this.heads.width / this.heads.heads]);
    return ops.gather(past ? ops.concat([byHead(past), byHead(fresh)], 0) : byHead(fresh), this.cacheIndices);
  }

  /** [rows, n] -> [B, K, n] */
  private pad(rows: RowSet, packed: T): T {
    return this.ops.gather(packed, this.layouts[rows].rowOfSlot);
  }

  /** [B, ..., K, n] -> [rows, n] */
  private pack(rows: RowSet, padded: T): T {
    return this.ops.gather(this.ops.rows(padded), this.layouts[rows].slotOfRow);
  }
}
