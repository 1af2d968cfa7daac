import type { WeightSpec } from '../ops.js';
import { floats, type FloatTensor } from '../tensors.js';
import { DataType } from './onnx-graph.js';
import { OnnxOps } from './onnx-ops.js';

/** Seven bits: without VNNI, the processor adds two products in 16 bits, which full bytes would overflow. */
const LARGEST_WEIGHT = 63;

/** weight [out, in] -> whole numbers [in, out], and each output's scale. */
function quantize({ data, shape: [outputs, inputs] }: FloatTensor): {
  cells: Int8Array;
  scales: FloatTensor;
} {
  const [cells, scales] = [new Int8Array(data.length), floats([outputs])];
  for (let output = 0; output < outputs; output++) {
    const row = data.subarray(output * inputs, (output + 1) * inputs);
    let largest = Number.EPSILON;
    for (let input = 0; input < inputs; input++) largest = Math.max(largest, Math.abs(row[input]));
    const scale = (scales.data[output] = largest / LARGEST_WEIGHT);
    for (let input = 0; input < inputs; input++)
      cells[input * outputs + output] = Math.round(row[input] / scale);
  }
  return { cells, scales };
}

type QuantizedRows = Record<'bytes' | 'zero' | 'steps', string>;

/** Multiplies by weights in 8-bit integers. */
export class Int8Ops extends OnnxOps {
  private readonly specs = new Map<string, WeightSpec>();
  private readonly inputs = new Map<string, QuantizedRows>();

  override weight(spec: WeightSpec): string {
    const value = super.weight(spec);
    this.specs.set(value, spec);
    return value;
  }

  override linear(x: string, weight: string, bias?: string): string {
    const { graph } = this;
    const spec = this.specs.get(weight)!;
    const { cells, scales } = quantize(this.loadWeight(spec));
    const { bytes, zero, steps } = this.inputs.get(x) ?? this.quantizeRows(x);
    const whole = graph.initializer(DataType.INT8, cells, spec.shape.toReversed());
    const sums = graph.node('Cast', [graph.node('MatMulInteger', [bytes, whole, zero])], {
      to: DataType.FLOAT,
    });
    const product = this.multiply(this.multiply(sums, graph.constant(scales)), steps);
    return bias ? this.add(product, bias) : product;
  }

  /** Each row has its own step: with one for all, BERT's few huge rows would leave the others no digits. */
  private quantizeRows(x: string): QuantizedRows {
    const { graph } = this;
    const largest = graph.node('ReduceMax', [graph.node('Abs', [x]), graph.integers([-1])]);
    const steps = this.add(this.scale(largest, 1 / 127), graph.constant(floats([], Number.EPSILON)));
    const zero = graph.initializer(DataType.UINT8, Uint8Array.of(128), []);
    const bytes = graph.node('QuantizeLinear', [
      graph.node('Div', [x, steps]),
      graph.constant(floats([], 1)),
      zero,
    ]);
    return this.inputs.set(x, { bytes, zero, steps }).get(x)!;
  }
}
