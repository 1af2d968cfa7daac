import type { RelationSpec, RelationTable } from './relations.js';
import type { FloatTensor, Weights } from './tensors.js';

export interface WeightSpec {
  name: string;
  shape: number[];
  /** The standard deviation of its first values; zeros when absent. */
  deviation?: number;
}

/** What works on each row by itself. A decoder step needs no more than this and its attentions. */
export interface RowOps<T> {
  /** Networks read theirs through `Inputs`, which types them. */
  input(name: string, type: 'float32' | 'int32', rank: number): T;
  weight(spec: WeightSpec): T;
  constant(value: FloatTensor): T;

  /** x [..., in], weight [out, in], bias [out] -> [..., out] */
  linear(x: T, weight: T, bias?: T): T;
  add(a: T, b: T): T;
  scale(x: T, factor: number): T;
  relu(x: T): T;
  sigmoid(x: T): T;
  softmax(x: T): T;
  /** Layer normalization over the last axis, of this width, without gain or bias. */
  normalize(x: T, width: number, epsilon: number): T;
  /** Does nothing outside training. */
  dropout(x: T): T;

  /** Rows of x: [rows, ...rest], indices [...shape] -> [...shape, ...rest] */
  gather(x: T, indices: T): T;
  /** x [rows, n], indices [rows, m] -> [rows, m] */
  gatherColumns(x: T, indices: T): T;
  firstRows(x: T, count: number): T;
  /** [rows, n], [rows, m] -> [rows, n + m] */
  concatColumns(a: T, b: T): T;
  topK(x: T, k: number): { values: T; indices: T };
}

/** What a network may do with tensors. A network written against it runs on every engine. */
export interface Ops<T> extends RowOps<T> {
  /** Over the last two axes; the axes before them are equal. */
  matMul(a: T, b: T): T;
  subtract(a: T, b: T): T;
  multiply(a: T, b: T): T;
  gelu(x: T): T;
  tanh(x: T): T;
  /** x [time, batch, in], weight [4 hidden, in + hidden] with gates in the order i, c, f, o -> [time, batch, hidden] */
  lstm(x: T, weight: T, bias: T, hidden: number): T;

  concat(parts: T[], axis: number): T;
  /** Equal parts of the last axis. */
  split(x: T, count: number): T[];
  /** 0 keeps an axis as it is, and -1 takes what is left. */
  reshape(x: T, shape: number[]): T;
  /** [..., n] -> [rows, n] */
  rows(x: T): T;
  transpose(x: T, order: number[]): T;

  /** Reads the inputs that `relationFeed` makes. */
  relationTable(spec: RelationSpec): RelationTable<T>;
  /** Frees what `compute` makes on the way to its result. */
  scope(compute: () => T): T;
}

/** A computation from named inputs to named outputs. */
export type Graph = <T>(ops: Ops<T>) => Record<string, T>;

export function weightFor(weights: Weights, { name, shape }: WeightSpec): FloatTensor {
  const weight = weights.get(name);
  if (!weight) throw new Error(`the model's weights lack ${name}`);
  if (String(weight.shape) !== String(shape)) {
    throw new Error(
      `weight ${name} has the shape [${String(weight.shape)}], but the config needs [${String(shape)}]`,
    );
  }
  return weight;
}
