import { expect, it } from 'vitest';
import { floats, initialWeights, Layers, normal, openEngine, seededRandom } from '../index.js';

it('8-bit products are within 2% of exact ones in every row, beside a huge row too', async () => {
  const graph = (ops) => ({ y: new Layers(ops, 64, 1).dense('layer', ops.input('x', 'float32', 2), 64, 32) });
  const [weights, random, x] = [initialWeights(graph, 1), seededRandom(1), floats([3, 64])];
  x.data = x.data.map((_, cell) => normal(random) * (cell < 64 ? 1000 : 1));
  const engine = await openEngine({ engine: 'onnx', device: 'cpu', threads: 1 });
  const run = async (int8) => (await (await engine.compile(graph, weights, { int8 })).run({ x })).host.y.data;
  const [exact, rounded] = [await run(undefined), await run('rows')];
  for (const row of [0, 1, 2]) {
    const cells = Array.from({ length: 32 }, (_, column) => row * 32 + column);
    const error = Math.hypot(...cells.map((cell) => rounded[cell] - exact[cell]));
    expect(error).toBeGreaterThan(0);
    expect(error).toBeLessThan(0.02 * Math.hypot(...cells.map((cell) => exact[cell])));
  }
});

it('an 8-bit LSTM stays within 3% of the exact one', async () => {
  const graph = (ops) => {
    const weight = new Layers(ops, 16, 1).matrix('gates', 24 + 16, 4 * 16);
    const bias = ops.weight({ name: 'bias', shape: [4 * 16], deviation: 1 });
    return { y: ops.lstm(ops.input('x', 'float32', 3), weight, bias, 16) };
  };
  const [weights, random, x] = [initialWeights(graph, 1), seededRandom(1), floats([50, 2, 24])];
  x.data = x.data.map(() => normal(random));
  const engine = await openEngine({ engine: 'onnx', device: 'cpu', threads: 1 });
  const run = async (int8) => (await (await engine.compile(graph, weights, { int8 })).run({ x })).host.y.data;
  const [exact, rounded] = [await run(undefined), await run('tensor')];
  const error = Math.hypot(...exact.map((value, cell) => rounded[cell] - value));
  expect(error).toBeGreaterThan(0);
  expect(error).toBeLessThan(0.03 * Math.hypot(...exact));
});
