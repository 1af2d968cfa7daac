import type { Graph } from './ops.js';
import type { Seq2Seq, Seq2SeqProgram, TreeProgram } from './seq2seq/seq2seq.js';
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
  /**
   * Allows products in 8-bit integers, where they are faster. One scale for a whole tensor costs least, but one for
   * each row suits a network with a few huge rows, as BERT is.
   */
  int8?: 'tensor' | 'rows';
}

export interface GraphCompiler {
  compile(graph: Graph, weights: Weights, options?: CompileOptions): Promise<Program>;
}

/** A back end, on one device. */
export interface Engine extends GraphCompiler {
  compileSeq2Seq(network: Seq2Seq, weights: Weights): Promise<Seq2SeqProgram>;
  compileTrees(network: Seq2Seq, weights: Weights): Promise<TreeProgram>;
}
