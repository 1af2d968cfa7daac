import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import {
  encodeSafetensors,
  floatInput,
  floats,
  type Graph,
  type HostFeed,
  indexInput,
  indices,
  Inputs,
  Layers,
  type Ops,
  readJsonFile,
  readSafetensors,
  type Weights,
  writeAtomically,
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
  await writeAtomically(join(folder, 'weights.safetensors'), encodeSafetensors(weights, 'F16'));
  await writeAtomically(join(folder, 'config.json'), `${JSON.stringify(config, null, 2)}\n`);
}

const DIRECTIONS = ['forward', 'backward'] as const;
/** [characters of all posts, input] */
const CHARACTER_INPUTS = new Inputs('characters', { features: floatInput(2) });
/** The order of reading [time, B], and the cell in it of each word's first and last character [B, words]. */
const READING = { order: indexInput(2), first: indexInput(2), last: indexInput(2) };

/** A bi-LSTM over the post, Eq. 13's span representation, and each word's logit: [B, words, 1] */
export function wordLogits<T>(ops: Ops<T>, { inputWidth, hidden }: HeadConfig): T {
  const layers = new Layers(ops, inputWidth, 1);
  const features = ops.dropout(CHARACTER_INPUTS.read(ops).features);
  const read = (direction: string): { first: T; last: T } => {
    const { order, first, last } = new Inputs(direction, READING).read(ops);
    const sequence = ops.gather(features, order); // [time, B, input]
    const weight = layers.matrix(direction, inputWidth + hidden, 4 * hidden);
    const states = ops.rows(ops.lstm(sequence, weight, layers.bias(direction, 4 * hidden), hidden));
    return { first: ops.gather(states, first), last: ops.gather(states, last) };
  };
  const [forward, backward] = DIRECTIONS.map(read);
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
export function headFeed(features: Float32Array[], words: Token[][], inputWidth: number): HostFeed {
  const posts = features.length;
  const lengths = features.map(({ length }) => length / inputWidth);
  const all = floats([lengths.reduce((sum, length) => sum + length), inputWidth]);
  const feed: HostFeed = CHARACTER_INPUTS.feed({ features: all });
  const mostWords = Math.max(1, ...words.map(({ length }) => length));

  for (const direction of DIRECTIONS) {
    const order = indices([Math.max(...lengths), posts]);
    const [first, last] = [indices([posts, mostWords]), indices([posts, mostWords])];
    Object.assign(feed, new Inputs(direction, READING).feed({ order, first, last }));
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
