import { OnnxGraph } from './onnx/onnx-graph.js';
import { OnnxOps } from './onnx/onnx-ops.js';
import type { Graph, WeightSpec } from './ops.js';
import { normal, seededRandom } from './random.js';
import { floats, type Weights } from './tensors.js';

/** The weights that a graph asks for, found by tracing it without data. */
export function declaredWeights(graph: Graph): WeightSpec[] {
  const specs: WeightSpec[] = [];
  graph(
    new OnnxOps(new OnnxGraph(), (spec) => {
      specs.push(spec);
      return floats([0]);
    }),
  );
  return specs;
}

export function initialWeights(graph: Graph, seed: number): Weights {
  const random = seededRandom(seed);
  return new Map(
    declaredWeights(graph).map(({ name, shape, deviation }) => {
      const weight = floats(shape);
      if (deviation) weight.data = weight.data.map(() => deviation * normal(random));
      return [name, weight];
    }),
  );
}
