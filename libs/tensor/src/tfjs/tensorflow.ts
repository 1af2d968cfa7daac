import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import util from 'node:util';
import type * as tfjs from '@tensorflow/tfjs-core';
import { cacheFolder } from '../cache-folder.js';
import type { Device } from '../engine.js';

export type Tf = typeof tfjs;
export type Tensor = tfjs.Tensor;
export type Variable = tfjs.Variable;

export const TFJS_PACKAGE = '@tensorflow/tfjs-node-gpu';
export const tensorflowFolder = (): string => cacheFolder('tensorflow');
export const tfjsFolder = (): string => join(tensorflowFolder(), 'node_modules', TFJS_PACKAGE);
export const bindingFile = (): string => join(tfjsFolder(), 'lib', 'napi-v8', 'tfjs_binding.node');

/** The parts of tfjs-node's backend through which TensorFlow's own kernels are reached. */
export interface NativeBackend {
  isUsingGpuDevice: boolean;
  binding: Record<`TF_${string}`, number>;
  executeMultipleOutputs(op: string, attributes: object[], inputs: unknown[], outputs: number): Tensor[];
}

export const nativeBackend = (tf: Tf): NativeBackend => tf.backend() as unknown as NativeBackend;
export const requireFromTfjs = (path: string): unknown =>
  createRequire(import.meta.url)(join(tfjsFolder(), path));

export interface TensorflowSettings {
  /** When absent, a GPU if there is one. */
  device?: Device;
  threads: number;
}

/** The first call's settings hold for the whole process. */
export function loadTensorflow({ device, threads }: TensorflowSettings): Tf {
  if (device === 'webgpu') throw new Error('TensorFlow.js runs on cpu or cuda; webgpu needs --engine onnx');
  if (!existsSync(bindingFile())) throw new Error('TensorFlow is not set up: run `zhaiyao setup-tensorflow`');

  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  process.env.TF_ENABLE_ONEDNN_OPTS ??= '1';
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true';
  process.env.TF_NUM_INTRAOP_THREADS = String(threads);
  process.env.TF_NUM_INTEROP_THREADS = '1';
  if (device === 'cpu') process.env.CUDA_VISIBLE_DEVICES = '-1';
  // tfjs-node still calls these, which Node 23 removed.
  Object.assign(util, { isArray: Array.isArray, isNullOrUndefined: (value: unknown) => value == null });

  const tf = requireFromTfjs('.') as Tf;
  tf.enableProdMode();
  if (device === 'cuda' && !nativeBackend(tf).isUsingGpuDevice) {
    throw new Error(
      '--device cuda is not available: TensorFlow sees no GPU. Install an NVIDIA driver, CUDA and cuDNN ' +
        '(docs/gpu.md has the versions), and run `zhaiyao setup-tensorflow` with a GPU build of libtensorflow',
    );
  }
  return tf;
}
