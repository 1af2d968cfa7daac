import type { HostTensor } from '../tensors.js';
import { type Address, openKernels } from './kernels.js';

/** Rows of 32-bit cells, one after the other. */
export interface Matrix {
  at: Address;
  rows: number;
  width: number;
  holdsIntegers?: boolean;
}

export const CELL_BYTES = 4;
export const rowAt = ({ at, width }: Matrix, row: number): Address => at + row * width * CELL_BYTES;

/** The kernels' memory. What is allocated belongs to the innermost `owning` call, and otherwise stays for good. */
export class Heap {
  readonly kernels = openKernels();
  private floatView = new Float32Array();
  private integerView = new Int32Array();
  private owner: Address[] = [];

  /** The whole memory, until the next allocation: growing it empties the views. */
  get floats(): Float32Array {
    return this.floatView.length > 0
      ? this.floatView
      : (this.floatView = new Float32Array(this.kernels.memory.buffer));
  }

  get integers(): Int32Array {
    return this.integerView.length > 0
      ? this.integerView
      : (this.integerView = new Int32Array(this.kernels.memory.buffer));
  }

  owning<Result>(owner: Address[], compute: () => Result): Result {
    const outer = this.owner;
    this.owner = owner;
    try {
      return compute();
    } finally {
      this.owner = outer;
    }
  }

  /** Releases what `compute` allocates. */
  withScratch<Result>(compute: () => Result): Result {
    const owner: Address[] = [];
    try {
      return this.owning(owner, compute);
    } finally {
      this.release(owner);
    }
  }

  release(owner: Address[]): void {
    for (const at of owner.splice(0)) this.kernels.release(at);
  }

  allocate(bytes: number): Address {
    const at = this.kernels.allocate(bytes);
    this.owner.push(at);
    return at;
  }

  matrix(rows: number, width: number): Matrix {
    return { at: this.allocate(rows * width * CELL_BYTES), rows, width };
  }

  /** A tensor's last axis becomes the width. */
  write({ data, shape }: HostTensor): Matrix {
    const width = shape.at(-1)!;
    const matrix = this.matrix(data.length / width, width);
    (data instanceof Float32Array ? this.floats : this.integers).set(data, matrix.at / CELL_BYTES);
    return matrix;
  }

  read(matrix: Matrix): HostTensor {
    const cells = matrix.holdsIntegers ? this.integersOf(matrix) : this.floatsOf(matrix);
    return { data: cells.slice(), shape: [matrix.rows, matrix.width] } as HostTensor;
  }

  clone({ at, rows, width }: Matrix): Matrix {
    const clone = this.matrix(rows, width);
    this.copy(at, rows * width, clone.at);
    return clone;
  }

  floatsOf({ at, rows, width }: Matrix): Float32Array {
    return this.floats.subarray(at / CELL_BYTES, at / CELL_BYTES + rows * width);
  }

  integersOf({ at, rows, width }: Matrix): Int32Array {
    return this.integers.subarray(at / CELL_BYTES, at / CELL_BYTES + rows * width);
  }

  copy(from: Address, cells: number, to: Address): void {
    this.integers.copyWithin(to / CELL_BYTES, from / CELL_BYTES, from / CELL_BYTES + cells);
  }

  /** matrix [inputs, outputs], in the form that `kernels.multiply` reads. */
  pack(matrix: Address, inputs: number, outputs: number): Address {
    const packed = this.allocate(this.kernels.packedBytes(inputs, outputs));
    this.kernels.pack(matrix, inputs, outputs, packed);
    return packed;
  }
}
