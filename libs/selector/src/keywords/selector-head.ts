import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import {
  encodeSafetensors,
  floats,
  type Graph,
  type HostTensor,
  indices,
  Layers,
  type Ops,
  readJsonFile,
  readSafetensors,
  type Weights,
  writeWhole,
} from '#tensor';
import type { Token } from '#lattice';

const headConfigSchema = z.object({
  format: z.literal(1, 'this release reads selector format 1'),
  /** The BERT that it was trained on, and how many of its layers it reads. */
  bert: z.string(),
  layers: z.int().positive(),
  inputWidth: z.int().positive(),
  hidden: z.int().positive(),
});
export type HeadConfig = z.infer<typeof headConfigSchema>;

export interface SelectorHead {
  config: HeadConfig;
  weights: Weights;
}

export async function readHead(folder: string): Promise<SelectorHead> {
  return {
    config: await readJsonFile(join(folder, 'config.json'), headConfigSchema),
    weights: await readSafetensors(join(folder, 'weights.safetensors')),
  };
}

export async function writeHead(
  folder: string,
  { config, weights }: { config: object; weights: Weights },
): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeWhole(join(folder, 'weights.safetensors'), encodeSafetensors(weights, 'F16'));
  await writeWhole(join(folder, 'config.json'), `${JSON.stringify(config, null, 2)}\n`);
}

/** A bi-LSTM over the post, Eq. 13's span representation, and each word's logit: [B, words, 1] */
export function wordLogits<T>(ops: Ops<T>, { inputWidth, hidden }: HeadConfig): T {
  const layers = new Layers(ops, inputWidth, 1);
  const features = ops.dropout(ops.input('features', 'float32', 2)); // [characters of all posts, input]
  const read = (direction: string): { first: T; last: T } => {
    const sequence = ops.gather(features, ops.input(`${direction}Order`, 'int32', 2)); // [time, B, input]
    const weight = layers.matrix(direction, inputWidth + hidden, 4 * hidden);
    const states = ops.rows(ops.lstm(sequence, weight, layers.bias(direction, 4 * hidden), hidden));
    const at = (end: string): T => ops.gather(states, ops.input(`${direction}${end}`, 'int32', 2));
    return { first: at('First'), last: at('Last') };
  };
  const [forward, backward] = [read('forward'), read('backward')];
  const differences = [
    ops.subtract(forward.last, forward.first),
    ops.subtract(backward.first, backward.last),
  ];
  const span = ops.concat([forward.first, forward.last, backward.first, backward.last, ...differences], 2); // Eq. 13
  return layers.dense('selection', span, 6 * hidden, 1, 0.1);
}

export const headGraph =
  (config: HeadConfig): Graph =>
  (ops) => ({ probabilities: ops.sigmoid(wordLogits(ops, config)) });

/** Each direction reads its own copy of the order, so that padding always comes after a post. */
export function headFeed(
  features: Float32Array[],
  words: Token[][],
  inputWidth: number,
): Record<string, HostTensor> {
  const posts = features.length;
  const lengths = features.map(({ length }) => length / inputWidth);
  const all = floats([lengths.reduce((sum, length) => sum + length), inputWidth]);
  const feed: Record<string, HostTensor> = { features: all };
  const mostWords = Math.max(1, ...words.map(({ length }) => length));

  for (const direction of ['forward', 'backward']) {
    const order = (feed[`${direction}Order`] = indices([Math.max(...lengths), posts]));
    const first = (feed[`${direction}First`] = indices([posts, mostWords]));
    const last = (feed[`${direction}Last`] = indices([posts, mostWords]));
    let offset = 0;
    lengths.forEach((length, post) => {
      const cellOf = (character: number): number =>
        (direction === 'forward' ? character : length - 1 - character) * posts + post;
      if (direction === 'forward') all.data.set(features[post], offset * inputWidth);
      for (let character = 0; character < length; character++)
        order.data[cellOf(character)] = offset + character;
      words[post].forEach(({ start, end }, word) => {
        first.data[post * mostWords + word] = cellOf(start);
        last.data[post * mostWords + word] = cellOf(end - 1);
      });
      offset += length;
    });
  }
  return feed;
}
