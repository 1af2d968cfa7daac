import type { Ops, RowOps } from './ops.js';

/** The Transformer's parts that the summarizer and BERT share. */
export class Layers<T, Available extends RowOps<T> = Ops<T>> {
  constructor(
    readonly ops: Available & RowOps<T>,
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

  /** Divides by the root of d / H here, where there are fewer numbers than scores. */
  scaleQueries(x: T): T {
    return this.ops.scale(x, Math.sqrt(this.heads / this.width));
  }
}
