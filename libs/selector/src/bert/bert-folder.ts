import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { readJsonFile, readSafetensors, type Weights } from '#tensor';
import { WordPieces } from './word-pieces.js';

const bertConfigSchema = z.object({
  model_type: z.literal('bert'),
  hidden_act: z.literal('gelu'),
  hidden_size: z.int(),
  num_attention_heads: z.int(),
  num_hidden_layers: z.int(),
  intermediate_size: z.int(),
  vocab_size: z.int(),
  max_position_embeddings: z.int(),
  type_vocab_size: z.int(),
  layer_norm_eps: z.number().default(1e-12),
});
export type BertConfig = z.infer<typeof bertConfigSchema>;

export interface Bert {
  config: BertConfig;
  /** How many of its layers were read. */
  layers: number;
  pieces: WordPieces;
  weights: Weights;
}

/** The hub's client is slow to load, and most processes need no BERT. */
async function bertFolder(nameOrFolder: string): Promise<string> {
  return existsSync(nameOrFolder) ? nameOrFolder : (await import('./bert-cache.js')).cachedBert(nameOrFolder);
}

/** `width` is that of the BERT that a selector was trained on. */
export async function readBert(nameOrFolder: string, layers: number, width?: number): Promise<Bert> {
  const folder = await bertFolder(nameOrFolder);
  const config = await readJsonFile(join(folder, 'config.json'), bertConfigSchema);
  if (layers > config.num_hidden_layers) {
    throw new Error(
      `${nameOrFolder} has ${config.num_hidden_layers} layers, fewer than the ${layers} asked for`,
    );
  }
  if (width && width !== config.hidden_size)
    throw new Error(
      `the selector was trained on a BERT ${width} wide, but ${nameOrFolder} is ${config.hidden_size} wide`,
    );
  const casing = z.object({ do_lower_case: z.boolean().default(true) });
  const { do_lower_case } = await readJsonFile(join(folder, 'tokenizer_config.json'), casing);
  const vocabulary = (await readFile(join(folder, 'vocab.txt'), 'utf8')).split(/\r?\n/);

  const weights = await readSafetensors(join(folder, 'model.safetensors'), (stored) => {
    // Older checkpoints call a norm's gain and bias gamma and beta.
    const name = stored
      .replace(/^bert\./, '')
      .replace(/gamma$/, 'weight')
      .replace(/beta$/, 'bias');
    const isRead =
      /^embeddings\..*\.(weight|bias)$/.test(name) ||
      Number(/^encoder\.layer\.(\d+)/.exec(name)?.[1]) < layers;
    return isRead ? name : undefined;
  });
  return { config, layers, pieces: new WordPieces(vocabulary, do_lower_case), weights };
}
