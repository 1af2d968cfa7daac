import { softmax } from './rows';
import { dot, storeBefore } from './vectors';

/** One query's attention over rows that lie anywhere: `listed` has `count` pairs of a key's and a value's address. */
export function attendListed(
  query: usize,
  listed: usize,
  count: i32,
  width: i32,
  heads: i32,
  out: usize,
): void {
  const weights = heap.alloc(4 * count + 16);
  const headBytes: usize = (4 * width) / heads;
  for (let head: usize = 0; head < usize(4 * width); head += headBytes) {
    for (let row = 0; row < count; row++)
      store<f32>(weights + 4 * row, dot(query + head, load<usize>(listed + 8 * row) + head, headBytes));
    softmax(weights, count, weights);
    for (let at = head; at < head + headBytes; at += 16) {
      let sum = f32x4.splat(0);
      for (let row = 0; row < count; row++) {
        const value = v128.load(load<usize>(listed + 8 * row, 4) + at);
        sum = f32x4.add(sum, f32x4.mul(value, v128.load32_splat(weights + 4 * row)));
      }
      storeBefore(out + at, out + head + headBytes, sum);
    }
  }
  heap.free(weights);
}
