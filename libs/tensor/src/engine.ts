import type { Graph } from './ops.js';
import type { Seq2Seq, Seq2SeqProgram } from './seq2seq/seq2seq.js';
import type { HostTensor, Weights } from './tensors.js';

export const ENGINES = ['onnx', 'tfjs'] as const;
export const DEVICES = ['cpu', 'cuda', 'webgpu'] as const;
export type EngineName = (typeof ENGINES)[number];
export type Device = (typeof DEVICES)[number];

export interface EngineSettings {
  engine: EngineName;
  device: Device;
  threads: number;
}

/** A tensor that stays with its engine, on the device where the binding allows it. */
export interface ResidentTensor {
  dispose(): void;
}

export type Feed = Record<string, HostTensor | ResidentTensor>;

export interface Outputs {
  host: Record<string, HostTensor>;
  /** The caller disposes of these. */
  resident: Record<string, ResidentTensor>;
}

export interface Program {
  /** Inputs that the graph does not read are ignored. */
  run(feed: Feed): Promise<Outputs>;
}

export interface CompileOptions {
  /** The outputs that are not copied to JavaScript. */
  isResident?: (output: string) => boolean;
  /** Allows products in 8-bit integers, where they are faster. */
  int8?: boolean;
}

export interface GraphCompiler {
  compile(graph: Graph, weights: Weights, options?: CompileOptions): Promise<Program>;
}

/** A back end, on one device. */
export interface Engine extends GraphCompiler {
  compileSeq2Seq(network: Seq2Seq, weights: Weights): Promise<Seq2SeqProgram>;
}

/** The systems for which onnxruntime-node holds a binary. */
const ONNX_SYSTEMS = ['linux x64', 'linux arm64', 'darwin arm64', 'win32 x64', 'win32 arm64'];

function requireOnnxBinary(): void {
  const system = `${process.platform} ${process.arch}`;
  if (ONNX_SYSTEMS.includes(system)) return;
  throw new Error(
    system === 'darwin x64'
      ? 'ONNX Runtime has no build for Intel Macs. Use Docker, or on Apple silicon an arm64 Node.js'
      : `ONNX Runtime has no build for ${system}, only for ${ONNX_SYSTEMS.join(', ')}`,
  );
}

export async function openEngine(settings: EngineSettings): Promise<Engine> {
  if (settings.engine === 'tfjs') return (await import('./tfjs/tfjs-engine.js')).openTfjsEngine(settings);
  requireOnnxBinary();
  // ONNX Runtime reads this as it loads. Otherwise it keeps a device id, and reports to its makers.
  process.env.ORT_DISABLE_TELEMETRY = '1';
  return (await import('./onnx/onnx-engine.js')).openOnnxEngine(settings);
}
