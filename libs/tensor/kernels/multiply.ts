// Products are taken in 16-bit integers, of which WebAssembly multiplies and adds eight at once, against four floats.
// Each row of x and each column of the matrix has its own scale, so no row's result depends on another row.
import { dot, loadBefore, ROUNDER, storeBefore } from './vectors';

/** The length that every vector is scaled to. Then its elements fit in 16 bits, and its dot products in 32. */
const LENGTH: f32 = 32000;
/** Keeps a vector of zeros from being divided by zero. */
const TINY: f32 = 1e-30;
/** A packed matrix is its columns' scales, and then panels of this many columns, two inputs at a time. */
const PANEL = 16;

function roundedUp(count: i32, step: i32): i32 {
  return ((count + step - 1) / step) * step;
}

function toIntegers(x: v128, factors: v128): v128 {
  return f32x4.add(f32x4.mul(x, factors), f32x4.splat(ROUNDER));
}

export function packedBytes(inputs: i32, outputs: i32): usize {
  return roundedUp(outputs, PANEL) * (4 + 2 * roundedUp(inputs, 2));
}

/** matrix [inputs, outputs] */
export function pack(matrix: usize, inputs: i32, outputs: i32, packed: usize): void {
  const stride: usize = 4 * outputs;
  const columns = roundedUp(outputs, PANEL);
  for (let column = 0; column < columns; column += 4) {
    const first = matrix + 4 * column;
    const end = first + usize(inputs) * stride;
    let squares = f32x4.splat(TINY);
    for (let at = first; at < end; at += stride)
      squares = f32x4.add(squares, f32x4.mul(v128.load(at), v128.load(at)));
    const factors = f32x4.div(f32x4.splat(LENGTH), f32x4.sqrt(squares));
    v128.store(packed + 4 * column, f32x4.div(f32x4.splat(1), factors));

    const inPanel = column % PANEL;
    let out = packed + 4 * columns + 2 * roundedUp(inputs, 2) * (column - inPanel) + 4 * inPanel;
    for (let at = first; at < end; at += 2 * stride, out += 4 * PANEL) {
      const even = toIntegers(v128.load(at), factors);
      const odd = at + stride < end ? toIntegers(v128.load(at + stride), factors) : i32x4.splat(0);
      v128.store(out, v128.or(v128.and(even, i32x4.splat(0xffff)), i32x4.shl(odd, 16)));
    }
  }
}

/** Writes a row's scale, and then its integers. */
function quantize(row: usize, inputs: i32, out: usize): void {
  const end = row + 4 * inputs;
  const factor = LENGTH / sqrt<f32>(dot(row, row, 4 * inputs) + TINY);
  store<f32>(out, 1 / factor);
  for (; row < end; row += 16, out += 8) {
    const integers = toIntegers(loadBefore(row, end, 0), f32x4.splat(factor));
    v128.store_lane<i64>(out + 4, v128.shuffle<i16>(integers, integers, 0, 2, 4, 6, 0, 2, 4, 6), 0);
  }
}

function accumulate(sums: v128, pair: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(pair, weights));
}

function storeProducts(sums: v128, rowScale: v128, columnScales: usize, at: usize, end: usize): void {
  storeBefore(at, end, f32x4.mul(f32x4.mul(f32x4.convert_i32x4_s(sums), v128.load(columnScales)), rowScale));
}

/** x [rows, inputs] times a packed matrix -> out [rows, outputs], two rows and one panel at a time. */
export function multiply(
  x: usize,
  xStride: usize,
  rows: i32,
  inputs: i32,
  packed: usize,
  outputs: i32,
  out: usize,
  outStride: usize,
): void {
  const rowBytes = 4 + 2 * roundedUp(inputs, 4);
  const quantized = heap.alloc(rows * rowBytes);
  for (let row = 0; row < rows; row++) quantize(x + usize(row) * xStride, inputs, quantized + row * rowBytes);

  const panelBytes = 2 * PANEL * roundedUp(inputs, 2);
  let panel = packed + 4 * roundedUp(outputs, PANEL);
  for (let column = 0; column < outputs; column += PANEL, panel += panelBytes) {
    for (let row = 0; row < rows; row += 2) {
      // An odd last row stands in for its missing partner.
      const partner = min(row + 1, rows - 1);
      const upperRow = quantized + row * rowBytes;
      const lowerRow = quantized + partner * rowBytes;
      // prettier-ignore
      let a = i32x4.splat(0), b = a, c = a, d = a, e = a, f = a, g = a, h = a;
      let upperAt = upperRow;
      let lowerAt = lowerRow;
      let at = panel;
      const panelEnd = panel + panelBytes;
      do {
        const upper = v128.load32_splat(upperAt, 4);
        const lower = v128.load32_splat(lowerAt, 4);
        let weights = v128.load(at);
        a = accumulate(a, upper, weights);
        e = accumulate(e, lower, weights);
        weights = v128.load(at, 16);
        b = accumulate(b, upper, weights);
        f = accumulate(f, lower, weights);
        weights = v128.load(at, 32);
        c = accumulate(c, upper, weights);
        g = accumulate(g, lower, weights);
        weights = v128.load(at, 48);
        d = accumulate(d, upper, weights);
        h = accumulate(h, lower, weights);
        upperAt += 4;
        lowerAt += 4;
        at += 4 * PANEL;
      } while (at < panelEnd);
      const scales = packed + 4 * column;
      const left = 4 * (outputs - column);
      storePanel(a, b, c, d, load<f32>(upperRow), scales, out + usize(row) * outStride + 4 * column, left);
      storePanel(
        e,
        f,
        g,
        h,
        load<f32>(lowerRow),
        scales,
        out + usize(partner) * outStride + 4 * column,
        left,
      );
    }
  }
  heap.free(quantized);
}

function storePanel(
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  rowScale: f32,
  scales: usize,
  at: usize,
  bytesLeft: usize,
): void {
  const scale = f32x4.splat(rowScale);
  storeProducts(a, scale, scales, at, at + bytesLeft);
  storeProducts(b, scale, scales + 16, at + 16, at + bytesLeft);
  storeProducts(c, scale, scales + 32, at + 32, at + bytesLeft);
  storeProducts(d, scale, scales + 48, at + 48, at + bytesLeft);
}
