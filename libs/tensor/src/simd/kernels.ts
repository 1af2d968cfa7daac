import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

/** A byte offset in the kernels' memory. */
export type Address = number;

/** What libs/tensor/kernels exports. Strides are in bytes. */
export interface SimdKernels {
  memory: { buffer: ArrayBuffer };
  allocate(bytes: number): Address;
  release(at: Address): void;
  packedBytes(inputs: number, outputs: number): number;
  pack(matrix: Address, inputs: number, outputs: number, packed: Address): void;
  multiply(
    x: Address,
    xStride: number,
    rows: number,
    inputs: number,
    packed: Address,
    outputs: number,
    out: Address,
    outStride: number,
  ): void;
  add(a: Address, b: Address, cells: number, out: Address): void;
  scale(x: Address, factor: number, cells: number, out: Address): void;
  relu(x: Address, cells: number, out: Address): void;
  normalize(x: Address, rows: number, width: number, epsilon: number, out: Address): void;
  softmax(x: Address, width: number, out: Address): void;
  largest(x: Address, width: number, count: number, values: Address, columns: Address): void;
  attendListed(
    query: Address,
    listed: Address,
    count: number,
    width: number,
    heads: number,
    out: Address,
  ): void;
}

// Node's types leave WebAssembly to the DOM's.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: SimdKernels };
};

/** Each call gives kernels with a memory of their own. */
export function openKernels(): SimdKernels {
  const file = createRequire(import.meta.url).resolve('#kernels.wasm');
  return new WebAssembly.Instance(new WebAssembly.Module(readFileSync(file))).exports;
}
