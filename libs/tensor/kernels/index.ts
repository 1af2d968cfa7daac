// AssemblyScript, compiled to WebAssembly with 128-bit SIMD. A `usize` is an address, or a stride in bytes.
export { attendListed } from './attention';
export { multiply, pack, packedBytes } from './multiply';
export { add, largest, normalize, relu, scale, softmax } from './rows';

/** Kernels may read, but never write, this far past the end of a matrix. */
const SLACK = 64;

export function allocate(bytes: usize): usize {
  return heap.alloc(bytes + SLACK);
}

export function release(at: usize): void {
  heap.free(at);
}
