import proto, { type onnx as Onnx } from 'onnx-proto';
import type { HostTensor } from '../tensors.js';

const { ModelProto, TensorProto, AttributeProto } = proto.onnx;
export const { DataType } = TensorProto;
const OPSET = 20;
const RUNTIME_DOMAIN = 'com.microsoft';
const IR_VERSION = 9;

/** A plain number is an integer; a real one is `{ float }`. */
type Attribute = number | number[] | string | { float: number };
export type Attributes = Record<string, Attribute>;

function encodeAttribute([name, value]: [string, Attribute]): Onnx.IAttributeProto {
  const { INT, INTS, STRING, FLOAT } = AttributeProto.AttributeType;
  if (typeof value === 'number') return { name, type: INT, i: value };
  if (typeof value === 'string') return { name, type: STRING, s: Buffer.from(value) };
  return Array.isArray(value) ? { name, type: INTS, ints: value } : { name, type: FLOAT, f: value.float };
}

/** An ONNX model under construction. Its values are their names. */
export class OnnxGraph {
  private readonly nodes: Onnx.INodeProto[] = [];
  private readonly initializers: Onnx.ITensorProto[] = [];
  private readonly inputs = new Map<string, Onnx.IValueInfoProto>();

  input(name: string, elemType: number, rank: number): string {
    const dim = Array.from({ length: rank }, (_, axis) => ({ dimParam: `${name}_${axis}` }));
    this.inputs.set(name, { name, type: { tensorType: { elemType, shape: { dim } } } });
    return name;
  }

  constant({ data, shape }: HostTensor): string {
    return this.initializer(data instanceof Float32Array ? DataType.FLOAT : DataType.INT32, data, shape);
  }

  /** ONNX takes shapes and axes as 64-bit tensors. */
  integers(values: number[]): string {
    return this.initializer(DataType.INT64, BigInt64Array.from(values, BigInt), [values.length]);
  }

  node(opType: string, inputs: string[], attributes: Attributes = {}): string {
    return this.nodeWithOutputs(opType, inputs, 1, attributes)[0];
  }

  /** An operator of ONNX Runtime's own. */
  fusedNode(opType: string, inputs: string[], attributes?: Attributes): string {
    const output = this.node(opType, inputs, attributes);
    this.nodes.at(-1)!.domain = RUNTIME_DOMAIN;
    return output;
  }

  nodeWithOutputs(opType: string, input: string[], count: number, attributes: Attributes = {}): string[] {
    const name = `${opType}_${this.nodes.length}`;
    const output = Array.from({ length: count }, (_, index) => `${name}_${index}`);
    this.nodes.push({
      name,
      opType,
      input,
      output,
      attribute: Object.entries(attributes).map(encodeAttribute),
    });
    return output;
  }

  /** Each output is a different node's. It is renamed there, since an Identity node would copy it. */
  serialize(outputs: Record<string, string>): Uint8Array {
    const names = new Map(Object.entries(outputs).map(([name, value]) => [value, name]));
    const renamed = (values: string[]): string[] => values.map((value) => names.get(value) ?? value);
    const read = new Set(this.nodes.flatMap(({ input }) => input!));
    return ModelProto.encode({
      irVersion: IR_VERSION,
      opsetImport: [
        { domain: '', version: OPSET },
        { domain: RUNTIME_DOMAIN, version: 1 },
      ],
      graph: {
        name: 'zhaiyao',
        node: this.nodes.map((node) => ({
          ...node,
          input: renamed(node.input!),
          output: renamed(node.output!),
        })),
        initializer: this.initializers.filter(({ name }) => read.has(name!)),
        input: [...this.inputs.values()],
        output: Object.keys(outputs).map((name) => ({ name })),
      },
    }).finish();
  }

  initializer(dataType: number, data: ArrayBufferView, dims: number[]): string {
    const name = `constant_${this.initializers.length}`;
    const rawData = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    this.initializers.push({ name, dataType, dims, rawData });
    return name;
  }
}
