import {
  Choices,
  encode,
  GRADES,
  heads,
  judge,
  KINDS,
  lineFeed,
  type SelectorShape,
  TONES,
  windowFeed,
  wordEdges,
} from '#selector';
import { floats, type FloatTensor, type Tensor, type Tf } from '#tensor';
import { lengthOf } from '#lattice';
import type { Exercise } from '../learner.js';
import type { LabelledWindow } from './examples.js';

/** Beside the line's negative log likelihood. `kept` and `grades` are means over a post's characters and lines. */
const WEIGHTS = { kept: 4, kind: 1, tone: 1, grades: 5 };

/** The negative log likelihood of the lines, by the code that searches for them. `table` is [B, T, columns]. */
function lineLoss(tf: Tf, table: Tensor, posts: LabelledWindow[]): Tensor {
  return tf.customGrad((input) => {
    const [cells, gradient] = [(input as Tensor).dataSync<'float32'>(), new Float32Array(table.size)];
    let loss = 0;
    posts.forEach((post, place) => {
      if (!post.line) return;
      const first = (place * table.size) / posts.length;
      const edges = wordEdges(post);
      for (const { start, end } of post.line) edges[start] = edges[end] = 1;
      const choices = new Choices(cells.subarray(first), table.shape[1]!, post.lattice.text, edges);
      for (const [{ cells, logProbabilities }, taken] of choices.path(post.line)) {
        loss -= logProbabilities[taken];
        const terms = cells.length / logProbabilities.length;
        cells.forEach((cell, term) => {
          const option = Math.floor(term / terms);
          gradient[first + cell] += Math.exp(logProbabilities[option]) - Number(option === taken);
        });
      }
    });
    return { value: tf.scalar(loss), gradFunc: (dy: Tensor) => tf.mul(dy, tf.tensor(gradient, table.shape)) };
  })(table);
}

function keptLoss(tf: Tf, logits: Tensor, posts: LabelledWindow[]): Tensor {
  const [labels, weights] = [floats(logits.shape), floats(logits.shape)];
  posts.forEach(({ line, lattice }, post) => {
    const [first, length] = [post * logits.shape[1]! + 1, lengthOf(lattice.text)];
    if (line) weights.data.fill(WEIGHTS.kept / length, first, first + length);
    for (const { start, end } of line ?? []) labels.data.fill(1, first + start, first + end);
  });
  const tensor = ({ data, shape }: FloatTensor): Tensor => tf.tensor(data, shape);
  return tf.sum(tf.mul(tf.sub(tf.softplus(logits), tf.mul(logits, tensor(labels))), tensor(weights)));
}

/** Cross-entropy, with a class and a weight for each row. A class of -1 is not known. */
function classLoss(tf: Tf, logits: Tensor, labels: [label: number, weight: number][]): Tensor {
  const weights = floats(logits.shape);
  labels.forEach(
    ([label, weight], row) => label >= 0 && (weights.data[row * logits.shape[1]! + label] = -weight),
  );
  const logProbabilities = tf.sub(logits, tf.logSumExp(logits, 1, true));
  return tf.sum(tf.mul(logProbabilities, tf.tensor(weights.data, weights.shape)));
}

export function proposerExercise(
  tf: Tf,
  shape: SelectorShape,
  posts: LabelledWindow[],
  features: Float32Array[],
): Exercise {
  const feed = windowFeed(posts, features, shape.features);
  const rows = 1 + Math.max(...features.map(({ length }) => length / shape.features));
  const lines = posts.flatMap(({ graded, lattice }, post) =>
    graded.map(({ line, grade }) => ({
      line,
      firstRow: post * rows,
      characters: lengthOf(lattice.text),
      label: [GRADES.indexOf(grade), WEIGHTS.grades / graded.length] as [number, number],
    })),
  );
  // Every weight needs a gradient, so the judge always reads something.
  lines.push({ line: [{ start: 0, end: 1, mark: '' }], firstRow: 0, characters: 1, label: [-1, 0] });

  return {
    feed: { ...feed, ...lineFeed(lines) },
    score(ops) {
      const states = encode(ops, shape);
      const { table, kept, kind, tone } = heads(ops, shape, states);
      const losses = [
        lineLoss(tf, table, posts),
        keptLoss(tf, kept, posts),
        classLoss(
          tf,
          kind,
          posts.map((post) => [KINDS.indexOf(post.kind!), WEIGHTS.kind]),
        ),
        classLoss(
          tf,
          tone,
          posts.map((post) => [TONES.indexOf(post.tone!), WEIGHTS.tone]),
        ),
        classLoss(
          tf,
          judge(ops, shape, states),
          lines.map(({ label }) => label),
        ),
      ];
      return { loss: tf.div(tf.addN(losses), posts.length) };
    },
  };
}
