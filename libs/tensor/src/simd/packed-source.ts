import type { FloatTensor } from '../tensors.js';
import { CELL_BYTES, type Heap, type Matrix, rowAt } from './heap.js';
import type { Address } from './kernels.js';

/** The keys and values of one sequence, packed once for all the queries that will read them. */
export class PackedSource {
  private readonly heads: { keys: Address; values: Address }[];
  private readonly headWidth: number;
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

  /**
   * Attention for `rows` of the scaled `queries`, from `first` on, into the same rows of `context`.
   * The same rows of `weights`, which is at least M wide, are left with the last head's weights.
   */
  attend(
    queries: Matrix,
    first: number,
    rows: number,
    weights: Matrix,
    context: Matrix,
    bias?: Address,
  ): void {
    const { kernels } = this.heap;
    const { headWidth, length } = this;
    const [stride, weightStride] = [queries.width * CELL_BYTES, weights.width * CELL_BYTES];
    const scores = rowAt(weights, first);
    this.heads.forEach(({ keys, values }, head) => {
      const offset = head * headWidth * CELL_BYTES;
      kernels.multiply(
        rowAt(queries, first) + offset,
        stride,
        rows,
        headWidth,
        keys,
        length,
        scores,
        weightStride,
      );
      for (let row = scores; row < scores + rows * weightStride; row += weightStride) {
        if (bias) kernels.add(row, bias, length, row);
        kernels.softmax(row, length, row);
      }
      kernels.multiply(
        scores,
        weightStride,
        rows,
        length,
        values,
        headWidth,
        rowAt(context, first) + offset,
        stride,
      );
    });
  }
}
