import { type RowOps, weightFor, type WeightSpec } from '../ops.js';
import type { FloatTensor, HostTensor, Weights } from '../tensors.js';
import { CELL_BYTES, Heap, type Matrix, rowAt } from './heap.js';
import type { Address } from './kernels.js';

/** Runs operations on rows at once, in WebAssembly. A row's result is the same to the bit, whatever rows are beside it. */
export class SimdOps implements RowOps<Matrix> {
  readonly heap = new Heap();
  private readonly loaded = new Map<string, Matrix>();
  /** By the address of a matrix's end, which tells its first rows from the whole. */
  private readonly packed = new Map<Address, Address>();
  private feed: Record<string, HostTensor> = {};

  constructor(private readonly weights: Weights) {}

  run(feed: Record<string, HostTensor>, graph: () => Record<string, Matrix>): Record<string, HostTensor> {
    this.feed = feed;
    return this.heap.withScratch(() =>
      Object.fromEntries(Object.entries(graph()).map(([name, matrix]) => [name, this.heap.read(matrix)])),
    );
  }

  input(name: string): Matrix {
    if (!this.feed[name]) throw new Error(`the graph needs the input ${name}`);
    return this.heap.write(this.feed[name]);
  }

  weight(spec: WeightSpec): Matrix {
    if (!this.loaded.has(spec.name)) {
      const { data, shape } = weightFor(this.weights, spec);
      this.loaded.set(spec.name, this.constant({ data, shape: [shape[0], shape[1] ?? 1] }));
    }
    return this.loaded.get(spec.name)!;
  }

  constant(value: FloatTensor): Matrix {
    return this.heap.owning([], () => this.heap.write(value));
  }

  linear(x: Matrix, weight: Matrix, bias?: Matrix): Matrix {
    const { kernels } = this.heap;
    const packed = this.packed.get(rowAt(weight, weight.rows)) ?? this.pack(weight);
    const out = this.heap.matrix(x.rows, weight.rows);
    kernels.multiply(
      x.at,
      x.width * CELL_BYTES,
      x.rows,
      x.width,
      packed,
      out.width,
      out.at,
      out.width * CELL_BYTES,
    );
    if (bias)
      for (let row = 0; row < x.rows; row++)
        kernels.add(rowAt(out, row), bias.at, out.width, rowAt(out, row));
    return out;
  }

  add(a: Matrix, b: Matrix): Matrix {
    const out = this.like(a);
    this.heap.kernels.add(a.at, b.at, a.rows * a.width, out.at);
    return out;
  }

  scale(x: Matrix, factor: number): Matrix {
    const out = this.like(x);
    this.heap.kernels.scale(x.at, factor, x.rows * x.width, out.at);
    return out;
  }

  relu(x: Matrix): Matrix {
    const out = this.like(x);
    this.heap.kernels.relu(x.at, x.rows * x.width, out.at);
    return out;
  }

  sigmoid(x: Matrix): Matrix {
    const data = this.heap.floatsOf(x).map((value) => 1 / (1 + Math.exp(-value)));
    return this.heap.write({ data, shape: [x.rows, x.width] });
  }

  softmax(x: Matrix): Matrix {
    const out = this.like(x);
    for (let row = 0; row < x.rows; row++) this.heap.kernels.softmax(rowAt(x, row), x.width, rowAt(out, row));
    return out;
  }

  normalize(x: Matrix, width: number, epsilon: number): Matrix {
    const out = this.like(x);
    this.heap.kernels.normalize(x.at, x.rows, width, epsilon, out.at);
    return out;
  }

  dropout = (x: Matrix): Matrix => x;
  firstRows = (x: Matrix, rows: number): Matrix => ({ ...x, rows });

  gather(x: Matrix, indices: Matrix): Matrix {
    const out = this.heap.matrix(indices.width, x.width);
    this.heap
      .integersOf(indices)
      .forEach((from, row) => this.heap.copy(rowAt(x, from), x.width, rowAt(out, row)));
    return out;
  }

  concatColumns(a: Matrix, b: Matrix): Matrix {
    const out = this.heap.matrix(a.rows, a.width + b.width);
    for (let row = 0; row < a.rows; row++) {
      this.heap.copy(rowAt(a, row), a.width, rowAt(out, row));
      this.heap.copy(rowAt(b, row), b.width, rowAt(out, row) + a.width * CELL_BYTES);
    }
    return out;
  }

  gatherColumns(x: Matrix, indices: Matrix): Matrix {
    const out = this.like(indices);
    const [from, columns, to] = [
      this.heap.floatsOf(x),
      this.heap.integersOf(indices),
      this.heap.floatsOf(out),
    ];
    for (let row = 0; row < x.rows; row++)
      for (let cell = row * out.width; cell < (row + 1) * out.width; cell++)
        to[cell] = from[row * x.width + columns[cell]];
    return out;
  }

  topK(x: Matrix, k: number): { values: Matrix; indices: Matrix } {
    const [values, indices] = [this.heap.matrix(x.rows, k), this.heap.matrix(x.rows, k)];
    for (let row = 0; row < x.rows; row++)
      this.heap.kernels.largest(rowAt(x, row), x.width, k, rowAt(values, row), rowAt(indices, row));
    return { values, indices: { ...indices, holdsIntegers: true } };
  }

  private like({ rows, width }: Matrix): Matrix {
    return this.heap.matrix(rows, width);
  }

  /** weight [outputs, inputs] */
  private pack(weight: Matrix): Address {
    const { heap } = this;
    const { rows: outputs, width: inputs } = weight;
    const cells = heap.floatsOf(weight);
    const data = cells.map((_, cell) => cells[(cell % outputs) * inputs + Math.floor(cell / outputs)]);
    return heap.withScratch(() => {
      const turned = heap.write({ data, shape: [inputs, outputs] });
      const packed = heap.owning([], () => heap.pack(turned.at, inputs, outputs));
      this.packed.set(rowAt(weight, outputs), packed);
      return packed;
    });
  }
}
