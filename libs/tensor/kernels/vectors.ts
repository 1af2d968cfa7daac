/** Added to a float, it leaves the nearest integer in the low bits. A conversion takes V8 several instructions. */
export const ROUNDER: f32 = 12582912;

export function sumLanes(x: v128): f32 {
  return (
    f32x4.extract_lane(x, 0) +
    f32x4.extract_lane(x, 1) +
    (f32x4.extract_lane(x, 2) + f32x4.extract_lane(x, 3))
  );
}

/** The four floats at `at`, with `filler` in place of those at or past `end`. */
export function loadBefore(at: usize, end: usize, filler: f32): v128 {
  if (at + 16 <= end) return v128.load(at);
  const inside = i32x4.lt_s(i32x4(0, 4, 8, 12), i32x4.splat(i32(end - at)));
  return v128.bitselect(v128.load(at), f32x4.splat(filler), inside);
}

/** Stores those of the four floats that come before `end`. */
export function storeBefore(at: usize, end: usize, x: v128): void {
  if (at + 16 <= end) {
    v128.store(at, x);
    return;
  }
  if (at < end) v128.store_lane<f32>(at, x, 0);
  if (at + 4 < end) v128.store_lane<f32>(at + 4, x, 1);
  if (at + 8 < end) v128.store_lane<f32>(at + 8, x, 2);
}

export function dot(a: usize, b: usize, bytes: usize): f32 {
  let sums = f32x4.splat(0);
  let at: usize = 0;
  for (; at + 16 <= bytes; at += 16) sums = f32x4.add(sums, f32x4.mul(v128.load(a + at), v128.load(b + at)));
  let sum = sumLanes(sums);
  for (; at < bytes; at += 4) sum += load<f32>(a + at) * load<f32>(b + at);
  return sum;
}

/** V8 builds a vector constant anew at each use, in four instructions, and loads one in a single instruction. */
const CONSTANTS = memory.data<f32>([-30, Mathf.LOG2E, Mathf.LN2, ROUNDER]);
const CUT_OFF = CONSTANTS;
const LOG2E = CONSTANTS + 4;
const LN2 = CONSTANTS + 8;
const ROUNDER_AT = CONSTANTS + 12;
const INVERSE_FACTORIALS = memory.data<f32>([1, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120]);

function hornerStep(sum: v128, x: v128, power: i32): v128 {
  return f32x4.add(f32x4.mul(sum, x), v128.load32_splat(INVERSE_FACTORIALS + 4 * power));
}

/** e^x for x <= 0, as 2^n times a series in what is left, to a few parts in a million. Below the cut-off it is exactly zero. */
export function exponential(x: v128): v128 {
  const isCounted = f32x4.gt(x, v128.load32_splat(CUT_OFF));
  x = v128.and(x, isCounted);
  const rounder = v128.load32_splat(ROUNDER_AT);
  const rounded = f32x4.add(f32x4.mul(x, v128.load32_splat(LOG2E)), rounder);
  const rest = f32x4.sub(x, f32x4.mul(f32x4.sub(rounded, rounder), v128.load32_splat(LN2)));
  let series = hornerStep(v128.load32_splat(INVERSE_FACTORIALS + 4 * 5), rest, 4);
  series = hornerStep(hornerStep(series, rest, 3), rest, 2);
  series = hornerStep(hornerStep(series, rest, 1), rest, 0);
  return v128.and(i32x4.add(series, i32x4.shl(rounded, 23)), isCounted);
}
