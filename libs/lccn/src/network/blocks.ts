import { floats, type FloatTensor, Layers, type Ops, type RowOps } from '#tensor';
import { MAX_SUMMARY_LENGTH, type Shape } from '../config.js';

const EPSILON = 1e-5;
/** Residual branches start small, so that a deep stack starts near the identity. */
export const BRANCH_GAIN = 0.5;

function sinusoids(positions: number, width: number): FloatTensor {
  const table = floats([positions, width]);
  for (let cell = 0; cell < table.data.length; cell += 2) {
    const angle = Math.floor(cell / width) / 10_000 ** ((cell % width) / width);
    table.data[cell] = Math.sin(angle);
    table.data[cell + 1] = Math.cos(angle);
  }
  return table;
}

/** What the encoder and the decoder are built from. Layers are pre-norm, so a norm's gain would only repeat the next matrix. */
export class Blocks<T, Available extends RowOps<T> = Ops<T>> extends Layers<T, Available> {
  private sinusoids?: T;

  constructor(
    ops: Available & RowOps<T>,
    readonly shape: Shape,
  ) {
    super(ops, shape.width, shape.heads);
  }

  /** E^c [V, d], shared by the encoder, the decoder and the output layer. */
  embeddings(): T {
    return this.ops.weight({
      name: 'embeddings',
      shape: [this.shape.vocabularySize, this.width],
      deviation: 1,
    });
  }

  /** Adds the sinusoids of absolute positions. */
  positioned(x: T, positions: T): T {
    const { ops } = this;
    this.sinusoids ??= ops.constant(
      sinusoids(Math.max(this.shape.window, MAX_SUMMARY_LENGTH + 1), this.width),
    );
    return ops.dropout(ops.add(x, ops.gather(this.sinusoids, positions)));
  }

  query(name: string, x: T): T {
    return this.scaleQueries(this.project(`${name}.query`, x));
  }

  normalize(x: T): T {
    return this.ops.normalize(x, this.width, EPSILON);
  }

  residual(x: T, branch: (normalized: T) => T): T {
    return this.ops.add(x, this.ops.dropout(branch(this.normalize(x))));
  }

  feedForward(name: string, x: T): T {
    const { feedForward } = this.shape;
    const hidden = this.ops.relu(this.dense(`${name}.expand`, x, this.width, feedForward));
    return this.dense(`${name}.contract`, hidden, feedForward, this.width, BRANCH_GAIN);
  }
}

export type RowBlocks<T> = Blocks<T, RowOps<T>>;
