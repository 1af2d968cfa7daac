import type { FloatTensor } from '../tensors.js';
import { CELL_BYTES, type Heap, type Matrix, rowAt } from './heap.js';
import type { Address } from './kernels.js';

export interface RowRange {
  first: number;
  count: number;
}

/** The keys and values of one sequence, packed once for all the queries that will read them. */
export class PackedSource {
  private readonly heads: { keys: Address; values: Address }[];
  readonly headWidth: number;
  private readonly length: number;

  /** keys [1, H, d / H, M], values [1, H, M, d / H]. They live as long as the heap's present owner. */
  constructor(
    private readonly heap: Heap,
    keys: FloatTensor,
    values: FloatTensor,
  ) {
    const [, heads, headWidth, length] = keys.shape;
    [this.headWidth, this.length] = [headWidth, length];
    const unpacked: Address[] = [];
    const [keyRows, valueRows] = heap.owning(unpacked, () => [heap.write(keys), heap.write(values)]);
    this.heads = Array.from({ length: heads }, (_, head) => ({
      keys: heap.pack(rowAt(keyRows, head * headWidth), headWidth, length),
      values: heap.pack(rowAt(valueRows, head * length), length, headWidth),
    }));
    heap.release(unpacked);
  }

  /** Attention for these rows of the scaled `queries`, into the same rows of `context`. `weights` is scratch, at least M wide. */
  attend(queries: Matrix, rows: RowRange, weights: Matrix, context: Matrix): void {
    for (let head = 0; head < this.heads.length; head++) {
      this.dotKeys(queries, rows, head, weights);
      this.softmax(weights, rows);
      this.sumValues(weights, rows, head, context);
    }
  }

  dotKeys(queries: Matrix, { first, count }: RowRange, head: number, scores: Matrix): void {
    this.heap.kernels.multiply(
      rowAt(queries, first) + head * this.headWidth * CELL_BYTES,
      queries.width * CELL_BYTES,
      count,
      this.headWidth,
      this.heads[head].keys,
      this.length,
      rowAt(scores, first),
      scores.width * CELL_BYTES,
    );
  }

  /** In place. */
  softmax(scores: Matrix, { first, count }: RowRange, bias?: Address): void {
    const { kernels } = this.heap;
    for (let row = first; row < first + count; row++) {
      const at = rowAt(scores, row);
      if (bias) kernels.add(at, bias, this.length, at);
      kernels.softmax(at, this.length, at);
    }
  }

  sumValues(weights: Matrix, { first, count }: RowRange, head: number, context: Matrix): void {
    this.heap.kernels.multiply(
      rowAt(weights, first),
      weights.width * CELL_BYTES,
      count,
      this.length,
      this.heads[head].values,
      this.headWidth,
      rowAt(context, first) + head * this.headWidth * CELL_BYTES,
      context.width * CELL_BYTES,
    );
  }
}
