import { type FloatTensor, normal, seededRandom, type Tensor, type Tf } from '#tensor';
import type { Bert } from '#selector';
import type { Vocabulary } from '#lccn';

const ITERATIONS = 12;

/** Gram-Schmidt over the rows, in place. */
function orthonormalize(matrix: Float32Array, columns: number): Float32Array {
  const rowAt = (start: number): Float32Array => matrix.subarray(start, start + columns);
  const dot = (a: Float32Array, b: Float32Array): number =>
    a.reduce((sum, value, column) => sum + value * b[column], 0);
  for (let start = 0; start < matrix.length; start += columns) {
    const row = rowAt(start);
    for (let earlier = 0; earlier < start; earlier += columns) {
      const along = dot(row, rowAt(earlier));
      for (let column = 0; column < columns; column++) row[column] -= along * matrix[earlier + column];
    }
    const length = Math.sqrt(dot(row, row));
    for (let column = 0; column < columns; column++) row[column] /= length;
  }
  return matrix;
}

/** The rows' leading principal components, by subspace iteration, with each row scaled to a mean square of 1. */
export function principalComponents(tf: Tf, rows: Tensor, count: number): Float32Array {
  const columns = rows.shape[1]!;
  const centered = tf.sub(rows, tf.mean(rows, 0));
  const covariance = tf.matMul(centered, centered, true);
  const random = seededRandom(0);
  let basis: Tensor = tf.tensor(
    Float32Array.from({ length: count * columns }, () => normal(random)),
    [count, columns],
  );
  for (let iteration = 0; iteration < ITERATIONS; iteration++) {
    basis = tf.tensor(
      orthonormalize(tf.matMul(basis, covariance).dataSync<'float32'>(), columns),
      basis.shape,
    );
  }
  const components = tf.matMul(centered, basis, false, true);
  return tf.mul(components, tf.rsqrt(tf.mean(tf.square(components), 1, true))).dataSync<'float32'>();
}

/** Starts each character that the BERT knows from its embedding there, so that like characters start alike. */
export function startFromBert(tf: Tf, embeddings: FloatTensor, vocabulary: Vocabulary, bert: Bert): void {
  const width = embeddings.shape[1];
  const table = bert.weights.get('embeddings.word_embeddings.weight')!;
  const known = vocabulary.tokens.flatMap((token, id) => {
    const piece = vocabulary.isCharacter(id) ? bert.pieces.idOf(token) : undefined;
    return piece === undefined ? [] : [{ id, piece }];
  });
  if (Math.min(known.length, table.shape[1]) <= width) {
    throw new Error(`the BERT's embeddings are too few or too narrow to start a model ${width} wide`);
  }
  const components = tf.tidy(() =>
    principalComponents(
      tf,
      tf.gather(
        tf.tensor(table.data, table.shape),
        known.map(({ piece }) => piece),
      ),
      width,
    ),
  );
  known.forEach(({ id }, row) =>
    embeddings.data.set(components.subarray(row * width, (row + 1) * width), id * width),
  );
}
