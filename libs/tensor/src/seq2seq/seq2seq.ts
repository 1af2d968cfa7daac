import type { Heads } from '../attention.js';
import type { HostFeed } from '../inputs.js';
import type { Ops, RowOps } from '../ops.js';
import type { HostTensor } from '../tensors.js';
import type { Memory } from './memory.js';
import type { Prefix } from './prefix.js';
import type { RowInputs, RowSet, StepRows } from './step-rows.js';

/** One head over each row's own source, in the steps of its equations. The back end chooses the layout between them. */
export interface PointerAttention<T> {
  /** Each output row's query [rows, d] times the keys. */
  dotKeys(queries: T): T;
  /** Over the source's tokens, after adding `bias` [B, 1, 1, M]. It may overwrite `scores`. */
  softmax(scores: T, bias: T): T;
  /** The values, summed by these weights: [rows, d] */
  sumValues(weights: T): T;
  /** [rows, M] */
  byRow(weights: T): T;
}

/** A decoder's attentions. They alone depend on which sequence a row belongs to. Queries and results are [rows, d]. */
export interface DecoderAttention<T> {
  /** Over each row's own ancestors and itself. `keys` and `values` are the input rows', and are cached. */
  self(name: string, rows: RowSet, queries: T, keys: T, values: T): T;
  cross(name: string, rows: RowSet, queries: T): T;
  pointer(name: string): PointerAttention<T>;
}

export type DecoderStep<T> = (attention: DecoderAttention<T>, rows: RowInputs<T>) => Record<string, T>;

/** An encoder and a decoder, described once. How to batch them and cache keys and values is the back end's choice. */
export interface Seq2Seq extends Heads {
  selfAttentions: string[];
  /** The cross and pointer attentions, whose keys and values `encode` gives. */
  sourceAttentions: string[];
  /** [B, M, d] */
  embed<T>(ops: Ops<T>): T;
  /** `padding` [B, 1, 1, M] is absent where there is none. `tokenScores` is [B, M, 1]. */
  encode<T>(ops: Ops<T>, embedded: T, padding?: T): { memory: Memory<T>; tokenScores: T };
  decoder<T>(ops: RowOps<T>): DecoderStep<T>;
}

export interface Sources {
  lengths: number[];
  /** The inputs of `embed`. */
  embedFeed: HostFeed;
  /** The inputs of `encode` for these sequences: new tensors, which the back end may free. */
  encodeFeed(sequences: number[]): HostFeed;
}

/** Encoded sequences, with what the back end keeps of them from step to step. */
export interface EncodedBatch {
  tokenScores: Float32Array[];
  /** `bySequence` holds the decoder's own inputs, each with a first axis of sequences. */
  step(rows: StepRows, bySequence: HostFeed): Promise<Record<string, HostTensor>>;
  dispose(): void;
}

export interface Seq2SeqProgram {
  encode(sources: Sources): Promise<EncodedBatch>;
}

export interface DecodedTree {
  tokenScores: Float32Array;
  /** The decoder's, in which each prefix has its `row`. */
  outputs: Record<string, HostTensor>;
}

export interface TreeProgram {
  /** `trees` has each sequence's prefixes, parents first. `feedOf` gives the decoder's own inputs for some sequences. */
  decode(
    sources: Sources,
    trees: Prefix[][],
    feedOf: (sequences: number[]) => HostFeed,
  ): Promise<DecodedTree[]>;
}
