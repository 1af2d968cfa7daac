import { CELL_BYTES, type Heap, type Matrix, rowAt } from '../simd/heap.js';
import type { Address } from '../simd/kernels.js';
import type { PackedSource, RowRange } from '../simd/packed-source.js';
import type { KeysAndValues } from './memory.js';
import type { Prefix } from './prefix.js';
import type { DecoderAttention, PointerAttention } from './seq2seq.js';
import type { RowSet, StepRows } from './step-rows.js';

/** What stays in the heap from one step to the next. */
export interface RaggedState {
  /** For each sequence, by the attention's name. */
  sources: Map<string, PackedSource>[];
  longestSource: number;
  /** By the attention's name, the keys and values that each step's rows left. They are never moved. */
  past: Map<string, KeysAndValues<Matrix>[]>;
  /** The heap's allocations for all of these. */
  owned: Address[];
}

/** One step's attention with no padding: a sequence's rows read its own tokens, and a row its own ancestors. */
export class RaggedAttention implements DecoderAttention<Matrix> {
  constructor(
    private readonly heap: Heap,
    private readonly heads: number,
    private readonly state: RaggedState,
    private readonly rows: StepRows,
  ) {}

  self(name: string, rows: RowSet, queries: Matrix, keys: Matrix, values: Matrix): Matrix {
    const { heap } = this;
    const steps = this.state.past.get(name)!;
    steps.push(heap.owning(this.state.owned, () => ({ keys: heap.clone(keys), values: heap.clone(values) })));

    const context = heap.matrix(queries.rows, queries.width);
    const listed = heap.matrix(steps.length, 2);
    let row = 0;
    for (const prefixes of this.rows[rows]) {
      for (const prefix of prefixes) {
        const { integers } = heap;
        for (let seen: Prefix | undefined = prefix; seen; seen = seen.parent) {
          const cell = rowAt(listed, seen.depth) / CELL_BYTES;
          integers[cell] = rowAt(steps[seen.depth].keys, seen.row);
          integers[cell + 1] = rowAt(steps[seen.depth].values, seen.row);
        }
        heap.kernels.attendListed(
          rowAt(queries, row),
          listed.at,
          steps.length,
          queries.width,
          this.heads,
          rowAt(context, row),
        );
        row++;
      }
    }
    return context;
  }

  cross(name: string, rows: RowSet, queries: Matrix): Matrix {
    const weights = this.heap.matrix(queries.rows, this.state.longestSource);
    const context = this.heap.matrix(queries.rows, queries.width);
    this.forEachSource(name, rows, (source, range) => source.attend(queries, range, weights, context));
    return context;
  }

  /** Scores and weights are [rows, M], and undefined past the end of a row's source. */
  pointer(name: string): PointerAttention<Matrix> {
    const { heap, state } = this;
    return {
      dotKeys: (queries) => {
        const scores = heap.matrix(queries.rows, state.longestSource);
        this.forEachSource(name, 'output', (source, range) => source.dotKeys(queries, range, 0, scores));
        return scores;
      },
      softmax: (scores, bias) => {
        this.forEachSource(name, 'output', (source, range, sequence) =>
          source.softmax(scores, range, rowAt(bias, sequence)),
        );
        return scores;
      },
      sumValues: (weights) => {
        const context = heap.matrix(weights.rows, state.sources[0].get(name)!.headWidth);
        this.forEachSource(name, 'output', (source, range) => source.sumValues(weights, range, 0, context));
        return context;
      },
      byRow: (weights) => weights,
    };
  }

  private forEachSource(
    name: string,
    rows: RowSet,
    visit: (source: PackedSource, range: RowRange, sequence: number) => void,
  ): void {
    let first = 0;
    this.rows[rows].forEach(({ length: count }, sequence) => {
      if (count > 0) visit(this.state.sources[sequence].get(name)!, { first, count }, sequence);
      first += count;
    });
  }
}
