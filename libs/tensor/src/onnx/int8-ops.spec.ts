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
