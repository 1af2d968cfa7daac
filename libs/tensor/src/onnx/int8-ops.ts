import type { WeightSpec } from '../ops.js';
import { floats, type FloatTensor, sizeOf } from '../tensors.js';
import { DataType } from './onnx-graph.js';
import { ONNX_GATES, OnnxOps } from './onnx-ops.js';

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

/** A smaller product gains less than rounding its input costs. */
const FEWEST_WEIGHTS = 2048;

/** x as bytes, less `zero`, times `scale` and, where each row has its own, times `steps`. */
interface Quantized {
  bytes: string;
  scale: string;
  zero: string;
  steps?: string;
}

/** Multiplies by weights in 8-bit integers. */
class Int8Ops extends OnnxOps {
  private readonly specs = new Map<string, WeightSpec>();
  private readonly inputs = new Map<string, Quantized>();

  override weight(spec: WeightSpec): string {
    const value = super.weight(spec);
    this.specs.set(value, spec);
    return value;
  }

  override linear(x: string, weight: string, bias?: string): string {
    const { graph } = this;
    const spec = this.specs.get(weight);
    if (!spec || sizeOf(spec.shape) < FEWEST_WEIGHTS) return super.linear(x, weight, bias);
    const { cells, scales } = quantize(this.loadWeight(spec));
    if (!this.inputs.has(x)) this.inputs.set(x, this.quantizeInput(x));
    const { bytes, scale, zero, steps } = this.inputs.get(x)!;
    const whole = graph.initializer(DataType.INT8, cells, spec.shape.toReversed());
    const inputs = [bytes, whole, scale, graph.constant(scales), zero];
    if (!steps) return graph.fusedNode('MatMulIntegerToFloat', bias ? [...inputs, '', bias] : inputs);
    const product = this.multiply(graph.fusedNode('MatMulIntegerToFloat', inputs), steps);
    return bias ? this.add(product, bias) : product;
  }

  override lstm(x: string, weight: string, bias: string, hidden: number): string {
    const { graph } = this;
    const both = this.loadWeight(this.specs.get(weight)!);
    const [gates, width] = both.shape;
    const part = (from: number, to: number): string[] => {
      const matrix = floats([gates, to - from]);
      for (let row = 0; row < gates; row++) {
        const first = (ONNX_GATES[Math.floor(row / hidden)] * hidden + (row % hidden)) * width;
        matrix.data.set(both.data.subarray(first + from, first + to), row * (to - from));
      }
      const { cells, scales } = quantize(matrix);
      return [
        graph.initializer(DataType.INT8, cells, [1, to - from, gates]),
        graph.constant({ ...scales, shape: [1, gates] }),
        graph.initializer(DataType.INT8, new Int8Array(gates), [1, gates]),
      ];
    };
    const [[input, ...ofInput], [recurrent, ...ofRecurrent]] = [
      part(0, width - hidden),
      part(width - hidden, width),
    ];
    const unused = ['', '', '', ''];
    const inputs = [
      x,
      input,
      recurrent,
      this.lstmBiases(bias, hidden),
      ...unused,
      ...ofInput,
      ...ofRecurrent,
    ];
    return this.oneDirection(graph.fusedNode('DynamicQuantizeLSTM', inputs, { hidden_size: hidden }));
  }

  protected quantizeInput(x: string): Quantized {
    const [bytes, scale, zero] = this.graph.nodeWithOutputs('DynamicQuantizeLinear', [x], 3);
    return { bytes, scale, zero };
  }
}

class Int8RowOps extends Int8Ops {
  protected override quantizeInput(x: string): Quantized {
    const { graph } = this;
    const largest = graph.node('ReduceMax', [graph.node('Abs', [x]), graph.integers([-1])]);
    const steps = this.add(this.scale(largest, 1 / 127), graph.constant(floats([], Number.EPSILON)));
    const [scale, zero] = [
      graph.constant(floats([], 1)),
      graph.initializer(DataType.UINT8, Uint8Array.of(128), []),
    ];
    return {
      bytes: graph.node('QuantizeLinear', [graph.node('Div', [x, steps]), scale, zero]),
      scale,
      zero,
      steps,
    };
  }
}

export const INT8_OPS = { tensor: Int8Ops, rows: Int8RowOps };
