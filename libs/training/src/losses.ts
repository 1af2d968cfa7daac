import { floats, type Tensor, type Tf, type TfjsOps } from '#tensor';
import type { Token } from '#lattice';
import { marginalLikelihood, type PairBatch, type Shape, UNKNOWN, teacherForcedPass } from '#lccn';

/** The chosen ids' probabilities under a softmax, through TensorFlow's fused kernel. */
function probabilityOf(tf: Tf, ops: TfjsOps, logits: Tensor, ids: number[]): Tensor {
  const crossEntropy = tf.customGrad((x, save) => {
    const types = { T: 'float32', Tlabels: 'int32' } as const;
    const [value, slope] = ops.kernels.run(
      'SparseSoftmaxCrossEntropyWithLogits',
      [x, tf.tensor1d(ids, 'int32')],
      types,
      2,
    );
    (save as (tensors: Tensor[]) => void)([slope]);
    return { value, gradFunc: (dy: Tensor, [saved]: Tensor[]) => tf.mul(saved, tf.reshape(dy, [-1, 1])) };
  });
  return tf.exp(tf.neg(crossEntropy(logits)));
}

/** -log P(y) of Eq. 12 for each character of the batch's summaries, and the encoder's keyword logits. */
export function summaryLoss(
  tf: Tf,
  ops: TfjsOps,
  shape: Shape,
  batch: PairBatch,
): { loss: Tensor; keywordLogits: Tensor } {
  const { generationLogits, copy, keywordLogits } = teacherForcedPass(ops, shape);
  const ids = batch.rows.flat().map(({ generatedId }) => generatedId ?? UNKNOWN);
  const generation = probabilityOf(tf, ops, generationLogits, ids);
  const terms = copy
    ? [
        tf.mul(tf.reshape(ops.sigmoid(copy.gateLogit), [-1]), generation),
        tf.mul(ops.sigmoid(tf.neg(copy.gateLogit)), copy.attention), // Eq. 10
      ]
    : [generation, tf.zeros([ids.length, 1])];

  const logLikelihood = tf.customGrad((...args) => {
    const [generated, copied] = args as Tensor[];
    const { logProbabilities, gradient } = marginalLikelihood(batch.rows, {
      generated: generated.dataSync<'float32'>(),
      copied: copied.dataSync<'float32'>(),
    });
    return {
      value: tf.scalar(logProbabilities.reduce((sum, value) => sum + value)),
      gradFunc: (dy: Tensor) => [
        tf.mul(dy, tf.tensor(gradient.generated, generated.shape)),
        tf.mul(dy, tf.tensor(gradient.copied, copied.shape)),
      ],
    };
  });
  return { loss: tf.div(logLikelihood(...terms), -ids.length), keywordLogits };
}

/** Section III-E: a token is a positive when the summary holds it. Mean cross-entropy over `logits` [B, M, 1]. */
export function keywordLoss(tf: Tf, logits: Tensor, posts: Token[][], summaries: string[]): Tensor {
  const width = logits.shape[1]!;
  const [labels, weights] = [floats(logits.shape), floats(logits.shape)];
  const count = Math.max(1, posts.flat().length);
  posts.forEach((tokens, post) =>
    tokens.forEach(({ text }, token) => {
      labels.data[post * width + token] = Number(summaries[post].includes(text));
      weights.data[post * width + token] = 1 / count;
    }),
  );
  const crossEntropy = tf.sub(tf.softplus(logits), tf.mul(logits, tf.tensor(labels.data, labels.shape)));
  return tf.sum(tf.mul(crossEntropy, tf.tensor(weights.data, weights.shape)));
}
