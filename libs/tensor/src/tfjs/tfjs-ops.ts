import type { Feed } from '../engine.js';
import type { Ops, WeightSpec } from '../ops.js';
import type { Random } from '../random.js';
import type { RelationSpec, RelationTable } from '../relations.js';
import type { FloatTensor } from '../tensors.js';
import { type Differentiable, differentiable } from './differentiable.js';
import { Kernels } from './kernels.js';
import type { Tensor, Tf } from './tensorflow.js';

export interface Dropout {
  rate: number;
  random: Random;
}

/** Runs a network's operations at once, on one feed. Use it inside `tf.tidy`. */
export class TfjsOps implements Ops<Tensor> {
  readonly kernels: Kernels;
  private readonly fast: Differentiable;

  constructor(
    private readonly tf: Tf,
    readonly weight: (spec: WeightSpec) => Tensor,
    private readonly feed: Feed,
    private readonly training?: Dropout,
  ) {
    this.kernels = new Kernels(tf);
    this.fast = differentiable(tf, this.kernels);
  }

  input(name: string, type: 'float32' | 'int32'): Tensor {
    const value = this.feed[name];
    if (!value) throw new Error(`the graph needs the input ${name}`);
    return 'dispose' in value ? (value as Tensor) : this.tf.tensor(value.data, value.shape, type);
  }

  linear(x: Tensor, weight: Tensor, bias?: Tensor): Tensor {
    const rows = x.rank === 2 ? x : this.rows(x);
    const product = this.fast.matMulTransposed(rows, weight);
    const result = bias ? this.fast.addBias(product, bias) : product;
    return x.rank === 2 ? result : this.tf.reshape(result, [...x.shape.slice(0, -1), weight.shape[0]]);
  }

  constant = ({ data, shape }: FloatTensor): Tensor => this.tf.tensor(data, shape);
  matMul = (a: Tensor, b: Tensor): Tensor => this.fast.matMul(a, b);
  add = (a: Tensor, b: Tensor): Tensor => this.tf.add(a, b);
  subtract = (a: Tensor, b: Tensor): Tensor => this.tf.sub(a, b);
  multiply = (a: Tensor, b: Tensor): Tensor => this.tf.mul(a, b);
  scale = (x: Tensor, factor: number): Tensor => this.tf.mul(x, factor);
  relu = (x: Tensor): Tensor => this.fast.relu(x);
  sigmoid = (x: Tensor): Tensor => this.fast.sigmoid(x);
  tanh = (x: Tensor): Tensor => this.fast.tanh(x);
  softmax = (x: Tensor): Tensor => this.fast.softmax(x);
  scope = (compute: () => Tensor): Tensor => this.tf.tidy(compute);
  gather = (x: Tensor, indices: Tensor): Tensor => this.fast.gather(x, indices);
  firstRows = (x: Tensor, count: number): Tensor => this.tf.slice(x, 0, count);
  topK = (x: Tensor, k: number): { values: Tensor; indices: Tensor } => this.tf.topk(x, k);
  concat = (parts: Tensor[], axis: number): Tensor => this.tf.concat(parts, axis);
  concatColumns = (a: Tensor, b: Tensor): Tensor => this.concat([a, b], 1);
  split = (x: Tensor, count: number): Tensor[] => this.tf.split(x, count, x.rank - 1);
  rows = (x: Tensor): Tensor => this.tf.reshape(x, [-1, x.shape[x.rank - 1]]);
  transpose = (x: Tensor, order: number[]): Tensor => this.tf.transpose(x, order);

  gelu(x: Tensor): Tensor {
    const { tf } = this;
    return tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.mul(x, Math.SQRT1_2)), 1));
  }

  normalize(x: Tensor, _width: number, epsilon: number): Tensor {
    return this.fast.normalize(x, this.tf.scalar(epsilon));
  }

  dropout(x: Tensor): Tensor {
    if (!this.training?.rate) return x;
    const { tf } = this;
    const { rate, random } = this.training;
    const seed = tf.tensor1d([random() * 2 ** 31, random() * 2 ** 31], 'int32');
    const types = { dtype: 'float32', T: 'int32', Tseed: 'int32' } as const;
    const [noise] = this.kernels.run('StatelessRandomUniform', [tf.tensor1d(x.shape, 'int32'), seed], types);
    return tf.mul(x, tf.div(tf.floor(tf.add(noise, 1 - rate)), 1 - rate));
  }

  lstm(x: Tensor, weight: Tensor, bias: Tensor): Tensor {
    return this.fast.lstm(x, this.tf.transpose(weight), bias);
  }

  gatherColumns(x: Tensor, indices: Tensor): Tensor {
    const { tf } = this;
    const rowStarts = tf.reshape(tf.range(0, x.size, x.shape[1], 'int32'), [-1, 1]);
    return this.gather(tf.reshape(x, [-1]), tf.add(indices, rowStarts));
  }

  reshape(x: Tensor, shape: number[]): Tensor {
    const sides = shape.map((side, axis) => side || x.shape[axis]);
    return this.tf.reshape(x, sides);
  }

  /** As products with a one-hot table, which take an eighth of the time of TensorFlow's segment sum. */
  relationTable({ count }: RelationSpec): RelationTable<Tensor> {
    const { tf } = this;
    const inputs = [this.input('relations', 'int32'), tf.scalar(count, 'int32'), tf.scalar(1), tf.scalar(0)];
    const [oneHot] = this.kernels.run('OneHot', inputs, { T: 'float32', TI: 'int32', axis: -1 });
    const swap = (x: Tensor): Tensor => tf.transpose(x, [0, 2, 1, 3]);
    return {
      spread: (byRelation) => swap(this.fast.matMulTransposed(swap(byRelation), oneHot)),
      sum: (byPair) => swap(this.matMul(swap(byPair), oneHot)),
    };
  }
}
