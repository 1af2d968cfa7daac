import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { attend, floats, MASKED, normal, openEngine, seededRandom } from '../index.js';
import { PackedSource } from './packed-source.js';
import { SimdOps } from './simd-ops.js';

const onnx = await openEngine({ engine: 'onnx', device: 'cpu', threads: 1 });
/** Sizes on both sides of a vector's 4 lanes, a panel's 16 columns and a tile's 2 rows. */
const side = fc.integer({ min: 1, max: 37 });
const forAll = (sides, check) =>
  fc.assert(
    fc.asyncProperty(fc.tuple(...Array(sides).fill(side)), fc.nat(), (sizes, seed) => {
      const random = seededRandom(seed);
      const noise = (...shape) => ({ data: floats(shape).data.map(() => normal(random)), shape });
      return check(sizes, noise);
    }),
    { seed: 6, numRuns: 40 },
  );
const largestGap = (a, b) => Math.max(...a.map((value, cell) => Math.abs(value - b[cell])));
const runOnSimd = (graph, weights, feed) => {
  const ops = new SimdOps(weights);
  return ops.run(feed, () => graph(ops));
};

describe('the SIMD kernels', () => {
  it('agree with ONNX Runtime at any size', () =>
    forAll(3, async ([rows, inputs, outputs], noise) => {
      const weights = new Map([
        ['weight', noise(outputs, inputs)],
        ['bias', noise(outputs)],
      ]);
      const graph = (ops) => {
        const x = ops.input('x', 'float32', 2);
        const [weight, bias] = [...weights].map(([name, { shape }]) => ops.weight({ name, shape }));
        const { values, indices } = ops.topK(x, Math.min(5, inputs));
        return {
          linear: ops.scale(ops.linear(x, weight, bias), 1 / Math.sqrt(inputs)),
          normalized: ops.normalize(x, inputs, 1e-5),
          softmax: ops.softmax(ops.scale(x, 8)),
          joined: ops.concatColumns(ops.relu(x), ops.add(x, ops.sigmoid(x))),
          picked: ops.gatherColumns(x, indices),
          values,
          indices,
        };
      };
      const feed = { x: noise(rows, inputs) };
      const { host } = await (await onnx.compile(graph, weights)).run(feed);
      for (const [name, { data, shape }] of Object.entries(runOnSimd(graph, weights, feed))) {
        expect(shape, name).toEqual(host[name].shape);
        expect(largestGap(data, host[name].data), name).toBeLessThan(1e-3);
      }
    }));

  it('attend to a packed source as ONNX Runtime does, and give a masked token no weight at all', () =>
    forAll(3, async ([rows, headWidth, others], noise) => {
      const [heads, width, length] = [2, 2 * headWidth, others + 1];
      const feed = {
        queries: noise(1, rows, width),
        keys: noise(1, heads, headWidth, length),
        values: noise(1, heads, length, headWidth),
        bias: floats([1, 1, 1, length]),
      };
      feed.bias.data[0] = MASKED;
      const graph = (ops) => {
        const tensors = Object.entries(feed).map(([name, { shape }]) =>
          ops.input(name, 'float32', shape.length),
        );
        return { context: attend(ops, ...tensors, { width, heads }) };
      };
      const { host } = await (await onnx.compile(graph, new Map())).run(feed);
      const onSimd = (ops) => {
        const [weights, context] = [ops.heap.matrix(rows, length), ops.heap.matrix(rows, width)];
        const source = new PackedSource(ops.heap, feed.keys, feed.values);
        const range = { first: 0, count: rows };
        for (let head = 0; head < heads; head++) {
          source.dotKeys(ops.input('queries'), range, head, weights);
          source.softmax(weights, range, ops.input('bias').at);
          source.sumValues(weights, range, head, context);
        }
        return { weights, context };
      };
      const { weights, context } = runOnSimd(onSimd, new Map(), feed);
      expect(largestGap(context.data, host.context.data)).toBeLessThan(2e-3);
      expect(weights.data[0]).toBe(0);
    }));

  it('give a row the same bits beside a huge row, beside a row of zeros, and alone', () =>
    forAll(2, async ([inputs, outputs], noise) => {
      const weights = new Map([['weight', noise(outputs, inputs)]]);
      const graph = (ops) => ({
        product: ops.linear(ops.input('x'), ops.weight({ name: 'weight', shape: [outputs, inputs] })),
      });
      const row = noise(1, inputs);
      const data = Float32Array.of(...row.data.map(() => 1e6), ...row.data, ...row.data.map(() => 0));
      const together = runOnSimd(graph, weights, { x: { data, shape: [3, inputs] } }).product.data;
      expect(together.slice(outputs, 2 * outputs)).toEqual(
        runOnSimd(graph, weights, { x: row }).product.data,
      );
      expect(together.slice(2 * outputs)).toEqual(new Float32Array(outputs));
    }));

  it('free what a run allocated, also when it fails', () => {
    const ops = new SimdOps(new Map());
    const failing = () => ({ sum: ops.add(ops.input('x'), ops.input('absent')) });
    const sizes = Array.from({ length: 20 }, () => {
      expect(() => ops.run({ x: floats([100, 1000]) }, failing)).toThrow('needs the input absent');
      return ops.heap.floats.length;
    });
    expect(sizes.at(-1)).toBe(sizes[0]);
  });
});
