import type { Ops } from './ops.js';

/** The Transformer's parts that the summarizer and BERT share. */
export class Layers<T> {
  constructor(
    readonly ops: Ops<T>,
    readonly width: number,
    readonly heads: number,
  ) {}

  matrix(name: string, inputs: number, outputs: number, gain = 1): T {
    return this.ops.weight({
      name: `${name}.weight`,
      shape: [outputs, inputs],
      deviation: gain / Math.sqrt(inputs),
    });
  }

  bias(name: string, outputs: number): T {
    return this.ops.weight({ name: `${name}.bias`, shape: [outputs] });
  }

  /** A square map without a bias. */
  project(name: string, x: T, gain = 1): T {
    return this.ops.linear(x, this.matrix(name, this.width, this.width, gain));
  }

  dense(name: string, x: T, inputs: number, outputs: number, gain = 1): T {
    return this.ops.linear(x, this.matrix(name, inputs, outputs, gain), this.bias(name, outputs));
  }

  /** [B, N, d] -> [B, H, N, d / H] */
  splitHeads(x: T): T {
    return this.ops.transpose(this.ops.reshape(x, [0, 0, this.heads, -1]), [0, 2, 1, 3]);
  }

  /** [B, M, d] -> [B, H, d / H, M]: turned once here, and not at each step that reads them. */
  keyHeads(x: T): T {
    return this.ops.reshape(this.ops.transpose(x, [0, 2, 1]), [0, this.heads, this.width / this.heads, -1]);
  }

  /** [B, H, N, d / H] -> [B, N, d] */
  mergeHeads(x: T): T {
    return this.ops.reshape(this.ops.transpose(x, [0, 2, 1, 3]), [0, 0, this.width]);
  }

  /** [B, N, d] -> [B, H, N, d / H], divided by the root of d / H here, where there are fewer numbers than scores. */
  queryHeads(x: T): T {
    return this.splitHeads(this.ops.scale(x, Math.sqrt(this.heads / this.width)));
  }

  /** queries [B, N, d], keys [B, H, d / H, M], values [B, H, M, d / H], bias [B, 1, 1 or N, M] -> [B, N, d] */
  attend(queries: T, keys: T, values: T, bias: T): T {
    const { ops } = this;
    const weights = ops.softmax(ops.add(ops.matMul(this.queryHeads(queries), keys), bias));
    return this.mergeHeads(ops.matMul(weights, values));
  }
}
