import type { Kernels, Operation } from './kernels.js';
import type { Tensor, Tf } from './tensorflow.js';

type Name =
  | 'matMul'
  | 'matMulTransposed'
  | 'addBias'
  | 'relu'
  | 'sigmoid'
  | 'tanh'
  | 'softmax'
  | 'gather'
  | 'normalize';
export type Differentiable = Record<Name | 'lstm', Operation>;

function lstm(tf: Tf, kernels: Kernels): Operation {
  const leadingInputs = (x: Tensor, weight: Tensor, bias: Tensor): unknown[] => {
    const hidden = bias.size / 4;
    const state = tf.zeros([x.shape[1]!, hidden]);
    const peephole = tf.zeros([hidden]);
    return [kernels.int64(x.shape[0]), x, state, state, weight, peephole, peephole, peephole, bias];
  };
  const common = { T: 'float32', use_peephole: false } as const;
  return tf.customGrad((...args) => {
    const [x, weight, bias, save] = args as [Tensor, Tensor, Tensor, (tensors: Tensor[]) => void];
    const plain = { ...common, forget_bias: { float: 0 }, cell_clip: { float: -1 } };
    const gates = kernels.run('BlockLSTM', leadingInputs(x, weight, bias), plain, 7);
    save([x, weight, bias, ...gates]);
    return {
      value: gates[6],
      gradFunc: (dy: Tensor, [x, weight, bias, ...gates]: Tensor[]) => {
        const inputs = [...leadingInputs(x, weight, bias), ...gates, tf.zerosLike(dy), dy];
        const gradients = kernels.run('BlockLSTMGrad', inputs, common, 8);
        return [gradients[0], gradients[3], gradients[7]];
      },
    };
  });
}

/** The operations that a training step spends its time in, each with a gradient of few kernels. */
export function differentiable(tf: Tf, kernels: Kernels): Differentiable {
  const mean = (x: Tensor): Tensor => tf.mean(x, -1, true);
  const inverseDeviation = (centered: Tensor, epsilon: Tensor): Tensor =>
    tf.rsqrt(tf.add(mean(tf.square(centered)), epsilon));
  const activation = (op: string): Operation =>
    kernels.define(
      op,
      (x) => kernels.call(op, x),
      (dy, _, y) => [
        () => (op === 'Relu' ? kernels.call('ReluGrad', dy, y) : kernels.call(`${op}Grad`, y, dy)),
      ],
    );

  return {
    relu: activation('Relu'),
    sigmoid: activation('Sigmoid'),
    tanh: activation('Tanh'),
    lstm: lstm(tf, kernels),
    matMul: kernels.define(
      'MatMul',
      (a, b) => kernels.matMul(a, b),
      (dy, [a, b]) => [() => kernels.matMul(dy, b, false, true), () => kernels.matMul(a, dy, true)],
    ),
    matMulTransposed: kernels.define(
      'MatMulTransposed',
      (a, b) => kernels.matMul(a, b, false, true),
      (dy, [a, b]) => [() => kernels.matMul(dy, b), () => kernels.matMul(dy, a, true)],
    ),
    addBias: kernels.define(
      'AddBias',
      (x, bias) => kernels.call('BiasAdd', x, bias),
      (dy) => [() => tf.clone(dy), () => kernels.call('BiasAddGrad', dy)],
    ),
    softmax: kernels.define(
      'Softmax',
      (x) => kernels.call('Softmax', x),
      (dy, _, y) => [() => tf.mul(y, tf.sub(dy, tf.sum(tf.mul(dy, y), -1, true)))],
    ),
    gather: kernels.define(
      'Gather',
      (x, indices) => {
        const types = { Tparams: x.dtype as 'float32' | 'int32', Tindices: 'int32', Taxis: 'int32' } as const;
        return kernels.run('GatherV2', [x, indices, tf.scalar(0, 'int32')], types)[0];
      },
      (dy, [x, indices]) => [
        () => {
          const types = { T: 'float32', Tindices: 'int32', Tnumsegments: 'int32' } as const;
          return kernels.run('UnsortedSegmentSum', [dy, indices, tf.scalar(x.shape[0], 'int32')], types)[0];
        },
      ],
    ),
    normalize: kernels.define(
      'Normalize',
      (x, epsilon) => {
        const centered = tf.sub(x, mean(x));
        return tf.mul(centered, inverseDeviation(centered, epsilon));
      },
      (dy, [x, epsilon], y) => [
        () => {
          const projected = tf.sub(tf.sub(dy, mean(dy)), tf.mul(y, mean(tf.mul(dy, y))));
          return tf.mul(projected, inverseDeviation(tf.sub(x, mean(x)), epsilon));
        },
      ],
    ),
  };
}
