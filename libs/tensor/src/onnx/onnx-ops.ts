import type { Ops, WeightSpec } from '../ops.js';
import type { RelationSpec, RelationTable } from '../relations.js';
import { floats, type FloatTensor, indexList } from '../tensors.js';
import { DataType, type OnnxGraph } from './onnx-graph.js';

/** ONNX orders an LSTM's gates i, o, f, c. */
export const ONNX_GATES = [0, 3, 2, 1];

/** Records a network's operations as the nodes of an ONNX graph. */
export class OnnxOps implements Ops<string> {
  private readonly weights = new Map<string, string>();

  constructor(
    protected readonly graph: OnnxGraph,
    protected readonly loadWeight: (spec: WeightSpec) => FloatTensor,
  ) {}

  input(name: string, type: 'float32' | 'int32', rank: number): string {
    return this.graph.input(name, type === 'float32' ? DataType.FLOAT : DataType.INT32, rank);
  }

  weight(spec: WeightSpec): string {
    const value = this.weights.get(spec.name) ?? this.graph.constant(this.loadWeight(spec));
    this.weights.set(spec.name, value);
    return value;
  }

  linear(x: string, weight: string, bias?: string): string {
    const product = this.graph.node('MatMul', [x, this.transpose(weight, [1, 0])]);
    return bias ? this.add(product, bias) : product;
  }

  constant = (value: FloatTensor): string => this.graph.constant(value);
  matMul = (a: string, b: string): string => this.graph.node('MatMul', [a, b]);
  add = (a: string, b: string): string => this.graph.node('Add', [a, b]);
  subtract = (a: string, b: string): string => this.graph.node('Sub', [a, b]);
  multiply = (a: string, b: string): string => this.graph.node('Mul', [a, b]);
  scale = (x: string, factor: number): string => this.multiply(x, this.graph.constant(floats([], factor)));
  relu = (x: string): string => this.graph.node('Relu', [x]);
  gelu = (x: string): string => this.graph.node('Gelu', [x]);
  sigmoid = (x: string): string => this.graph.node('Sigmoid', [x]);
  tanh = (x: string): string => this.graph.node('Tanh', [x]);
  softmax = (x: string): string => this.graph.node('Softmax', [x], { axis: -1 });
  dropout = (x: string): string => x;
  scope = (compute: () => string): string => compute();
  gather = (x: string, indices: string): string => this.graph.node('Gather', [x, indices], { axis: 0 });
  concat = (parts: string[], axis: number): string => this.graph.node('Concat', parts, { axis });
  concatColumns = (a: string, b: string): string => this.concat([a, b], 1);
  reshape = (x: string, shape: number[]): string =>
    this.graph.node('Reshape', [x, this.graph.integers(shape)]);
  rows = (x: string): string => this.graph.node('Flatten', [x], { axis: -1 });
  transpose = (x: string, perm: number[]): string => this.graph.node('Transpose', [x], { perm });

  normalize(x: string, width: number, epsilon: number): string {
    const gain = this.graph.constant(floats([width], 1));
    return this.graph.node('LayerNormalization', [x, gain], { axis: -1, epsilon: { float: epsilon } });
  }

  lstm(x: string, weight: string, bias: string, hidden: number): string {
    const both = this.reshape(this.inOnnxOrder(weight, hidden), [1, 4 * hidden, -1]);
    const [input, recurrent] = [this.slice(both, 2, 0, -hidden), this.slice(both, 2, -hidden, 2 ** 31)];
    const inputs = [x, input, recurrent, this.lstmBiases(bias, hidden)];
    return this.oneDirection(this.graph.node('LSTM', inputs, { hidden_size: hidden }));
  }

  gatherColumns(x: string, indices: string): string {
    return this.graph.node('GatherElements', [x, indices], { axis: 1 });
  }

  firstRows(x: string, count: number): string {
    return this.slice(x, 0, 0, count);
  }

  topK(x: string, k: number): { values: string; indices: string } {
    const [values, indices] = this.graph.nodeWithOutputs('TopK', [x, this.graph.integers([k])], 2, {
      axis: -1,
    });
    return { values, indices: this.graph.node('Cast', [indices], { to: DataType.INT32 }) };
  }

  split(x: string, count: number): string[] {
    return this.graph.nodeWithOutputs('Split', [x], count, { axis: -1, num_outputs: count });
  }

  /** ONNX Runtime scatters at 7 ns a number, so a row's first pair in each rare relation is gathered instead. */
  relationTable({ count, heads, common }: RelationSpec): RelationTable<string> {
    const { graph } = this;
    const relations = graph.node('Unsqueeze', [this.input('relations', 'int32', 3), graph.integers([1])]);
    const forEachHead = (x: string): string => graph.node('Expand', [x, graph.integers([1, heads, 1, 1])]);
    const perHead = forEachHead(relations); // [B, H, M, M]
    const firstPairs = this.input('firstPairs', 'int32', 4);
    // Where there is no such pair, this names the last column, and `hasFirst` takes it out again.
    const firstColumns = forEachHead(this.subtract(firstPairs, graph.constant(indexList([1]))));
    const hasFirst = forEachHead(
      graph.node('Sign', [graph.node('Cast', [firstPairs], { to: DataType.FLOAT })]),
    );
    const [furtherPairs, furtherSums] = ['furtherPairs', 'furtherSums'].map((name) =>
      this.input(name, 'int32', 1),
    );
    const masks = common.map((relation) => {
      const isThis = graph.node('Equal', [relations, graph.constant(indexList([relation]))]);
      return graph.node('Cast', [isThis], { to: DataType.FLOAT });
    });
    const oneHot = floats([common.length, count]);
    common.forEach((relation, row) => (oneHot.data[row * count + relation] = 1));
    const flat = (x: string): string => this.reshape(x, [-1]);
    return {
      spread: (byRelation) => graph.node('GatherElements', [byRelation, perHead], { axis: 3 }),
      sum: (byPair) => {
        const masked = masks.map((mask) =>
          graph.node('ReduceSum', [this.multiply(byPair, mask), graph.integers([3])]),
        );
        const commonSums = this.matMul(this.concat(masked, 3), graph.constant(oneHot)); // [B, H, M, R]
        const firsts = this.multiply(
          graph.node('GatherElements', [byPair, firstColumns], { axis: 3 }),
          hasFirst,
        );
        const further = graph.node('GatherElements', [flat(byPair), furtherPairs]);
        const sums = graph.node(
          'ScatterElements',
          [flat(this.add(commonSums, firsts)), furtherSums, further],
          { reduction: 'add' },
        );
        return graph.node('Reshape', [sums, graph.node('Shape', [hasFirst])]);
      },
    };
  }

  /** ONNX has a second bias, for the recurrent product. */
  protected lstmBiases(bias: string, hidden: number): string {
    const none = this.graph.constant(floats([1, 4 * hidden]));
    return this.concat([this.reshape(this.inOnnxOrder(bias, hidden), [1, -1]), none], 1);
  }

  /** [time, 1, batch, hidden] -> [time, batch, hidden] */
  protected oneDirection(states: string): string {
    return this.graph.node('Squeeze', [states, this.graph.integers([1])]);
  }

  private inOnnxOrder(gates: string, hidden: number): string {
    return this.gather(this.reshape(gates, [4, hidden, -1]), this.graph.constant(indexList(ONNX_GATES)));
  }

  private slice(x: string, axis: number, start: number, end: number): string {
    return this.graph.node('Slice', [x, ...[start, end, axis].map((value) => this.graph.integers([value]))]);
  }
}
