import { dot, exponential, loadBefore, storeBefore, sumLanes } from './vectors';

export function add(a: usize, b: usize, cells: i32, out: usize): void {
  const end = out + 4 * cells;
  for (; out < end; a += 16, b += 16, out += 16) storeBefore(out, end, f32x4.add(v128.load(a), v128.load(b)));
}

export function scale(x: usize, factor: f32, cells: i32, out: usize): void {
  const end = out + 4 * cells;
  const factors = f32x4.splat(factor);
  for (; out + 16 <= end; x += 16, out += 16) v128.store(out, f32x4.mul(v128.load(x), factors));
  storeBefore(out, end, f32x4.mul(v128.load(x), factors));
}

export function relu(x: usize, cells: i32, out: usize): void {
  const end = out + 4 * cells;
  for (; out < end; x += 16, out += 16) storeBefore(out, end, f32x4.pmax(v128.load(x), f32x4.splat(0)));
}

export function normalize(x: usize, rows: i32, width: i32, epsilon: f32, out: usize): void {
  const bytes: usize = 4 * width;
  for (let row = 0; row < rows; row++, x += bytes, out += bytes) {
    let sums = f32x4.splat(0);
    for (let at = x; at < x + bytes; at += 16) sums = f32x4.add(sums, loadBefore(at, x + bytes, 0));
    const mean = f32x4.splat(sumLanes(sums) / f32(width));
    for (let at: usize = 0; at < bytes; at += 16)
      storeBefore(out + at, out + bytes, f32x4.sub(v128.load(x + at), mean));
    scale(out, 1 / sqrt<f32>(dot(out, out, bytes) / f32(width) + epsilon), width, out);
  }
}

/** Of one row. `out` may be `x`. */
export function softmax(x: usize, width: i32, out: usize): void {
  const end = x + 4 * width;
  let peak = f32x4.splat(-f32.MAX_VALUE);
  let at = x;
  for (; at + 32 <= end; at += 32) peak = f32x4.pmax(peak, f32x4.pmax(v128.load(at), v128.load(at, 16)));
  for (; at < end; at += 16) peak = f32x4.pmax(peak, loadBefore(at, end, -f32.MAX_VALUE));
  peak = f32x4.pmax(peak, v128.shuffle<f32>(peak, peak, 2, 3, 0, 1));
  peak = f32x4.pmax(peak, v128.shuffle<f32>(peak, peak, 1, 0, 3, 2));

  let sums = f32x4.splat(0);
  for (at = x; at + 16 <= end; at += 16) {
    const odds = inline.always(exponential(f32x4.sub(v128.load(at), peak)));
    v128.store(out + at - x, odds);
    sums = f32x4.add(sums, odds);
  }
  const last = exponential(f32x4.sub(loadBefore(at, end, -f32.MAX_VALUE), peak));
  storeBefore(out + at - x, out + end - x, last);
  scale(out, 1 / sumLanes(f32x4.add(sums, last)), width, out);
}

/** The `count` largest of one row and their columns, largest first. */
export function largest(x: usize, width: i32, count: i32, values: usize, columns: usize): void {
  for (let place = 0; place < count; place++) store<f32>(values + 4 * place, -Infinity);
  for (let column = 0; column < width; column++) {
    const value = load<f32>(x + 4 * column);
    let place = 4 * (count - 1);
    if (value <= load<f32>(values + place)) continue;
    for (; place > 0 && value > load<f32>(values + place - 4); place -= 4) {
      store<f32>(values + place, load<f32>(values + place - 4));
      store<i32>(columns + place, load<i32>(columns + place - 4));
    }
    store<f32>(values + place, value);
    store<i32>(columns + place, column);
  }
}
