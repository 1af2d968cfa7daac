import type { NamedTensorMap } from '@tensorflow/tfjs-core';
import { nativeBackend, requireFromTfjs, type Tensor, type Tf } from './tensorflow.js';

type Attributes = Record<string, boolean | number | { float: number } | 'float32' | 'int32'>;
type Gradients = (dy: Tensor, inputs: Tensor[], output: Tensor) => (() => Tensor)[];
export type Operation = (...inputs: Tensor[]) => Tensor;

/**
 * TensorFlow's own kernels, and differentiable operations made of them. The gradients that tfjs composes from
 * its portable ops are several times slower, and some are missing.
 */
export class Kernels {
  constructor(private readonly tf: Tf) {}

  run(op: string, inputs: unknown[], attributes: Attributes = { T: 'float32' }, outputs = 1): Tensor[] {
    const backend = nativeBackend(this.tf);
    const { binding } = backend;
    const encoded = Object.entries(attributes).map(([name, value]) => {
      if (typeof value === 'boolean') return { name, type: binding.TF_ATTR_BOOL, value };
      if (typeof value === 'number') return { name, type: binding.TF_ATTR_INT, value };
      if (typeof value === 'object') return { name, type: binding.TF_ATTR_FLOAT, value: value.float };
      return {
        name,
        type: binding.TF_ATTR_TYPE,
        value: value === 'int32' ? binding.TF_INT32 : binding.TF_FLOAT,
      };
    });
    return backend.executeMultipleOutputs(op, encoded, inputs, outputs);
  }

  call(op: string, ...inputs: Tensor[]): Tensor {
    return this.run(op, inputs)[0];
  }

  matMul(a: Tensor, b: Tensor, transposeA = false, transposeB = false): Tensor {
    return a.rank === 2
      ? this.run('MatMul', [a, b], { T: 'float32', transpose_a: transposeA, transpose_b: transposeB })[0]
      : this.run('BatchMatMulV2', [a, b], { T: 'float32', adj_x: transposeA, adj_y: transposeB })[0];
  }

  int64(value: number): unknown {
    const { Int64Scalar } = requireFromTfjs('dist/int64_tensors.js') as {
      Int64Scalar: new (value: number) => unknown;
    };
    return new Int64Scalar(value);
  }

  /** Unlike `tf.customGrad`, it computes only the gradients that lead to a variable. */
  define(name: string, forward: Operation, gradients: Gradients): Operation {
    const { tf } = this;
    const kernelName = `Zhaiyao${name}`;
    if (!tf.getKernel(kernelName, 'tensorflow')) {
      tf.registerKernel({
        kernelName,
        backendName: 'tensorflow',
        kernelFunc: ({ inputs }) => tf.tidy(() => forward(...(Object.values(inputs) as Tensor[]))),
      });
      tf.registerGradient({
        kernelName,
        saveAllInputs: true,
        outputsToSave: [true],
        gradFunc: (dy, saved) =>
          Object.fromEntries(gradients(dy as Tensor, saved.slice(0, -1), saved[saved.length - 1]).entries()),
      });
    }
    // `saveAllInputs` wants the inputs as an array.
    return (...inputs) => tf.engine().runKernel(kernelName, inputs as unknown as NamedTensorMap);
  }
}
