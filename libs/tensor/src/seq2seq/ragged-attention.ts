import { type Address, CELL_BYTES, type Matrix, type PackedSource, rowAt, type SimdOps } from '#tensor';
import type { DecoderAttention, RowSet } from '../network/decoder.js';
import type { Prefix } from './prefix.js';
import type { StepRows } from './step-rows.js';

/** What stays in the heap from one step to the next. */
export interface RaggedState {
  /** For each post, by the attention's name. */
  sources: Map<string, PackedSource>[];
  longestSource: number;
  /** By the attention's name, the keys and values that each step's rows left. They are never moved. */
  past: Map<string, { keys: Matrix; values: Matrix }[]>;
  /** The heap's allocations for all of these. */
  owned: Address[];
}

/** One step's attention with no padding: a post's rows read its own tokens, and a row its own ancestors. */
export class RaggedAttention implements DecoderAttention<Matrix> {
  constructor(
    private readonly ops: SimdOps,
    private readonly heads: number,
    private readonly state: RaggedState,
    private readonly rows: StepRows,
  ) {}

  toAncestors(name: string, rows: RowSet, queries: Matrix, keys: Matrix, values: Matrix): Matrix {
    const { heap } = this.ops;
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

  toSource(name: string, rows: RowSet, queries: Matrix): Matrix {
    return this.attendSources(name, rows, queries).context;
  }

  toCopyable(queries: Matrix): { attention: Matrix; context: Matrix } {
    return this.attendSources('copy', 'asked', queries, this.ops.input('copyBias'));
  }

  private attendSources(
    name: string,
    rows: RowSet,
    queries: Matrix,
    bias?: Matrix,
  ): { attention: Matrix; context: Matrix } {
    const { heap } = this.ops;
    const attention = heap.matrix(queries.rows, this.state.longestSource);
    const context = heap.matrix(queries.rows, queries.width);
    let first = 0;
    this.rows[rows].forEach(({ length }, post) => {
      if (length > 0)
        this.state.sources[post]
          .get(name)!
          .attend(queries, first, length, attention, context, bias && rowAt(bias, post));
      first += length;
    });
    return { attention, context };
  }
}
