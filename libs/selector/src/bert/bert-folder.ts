import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, readFile, rename } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { SingleBar } from 'cli-progress';
import { z } from 'zod';
import { cacheFolder, readJsonFile, readSafetensors, type Weights } from '#tensor';
import { WordPieces } from './word-pieces.js';

const FILES = ['config.json', 'tokenizer_config.json', 'vocab.txt', 'model.safetensors'];
const HUB_NAME = /^\w[\w.-]*\/\w[\w.-]*$/;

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

async function download(url: string, path: string): Promise<void> {
  const response = await fetch(url);
  if (!response.ok || !response.body) throw new Error(`${url} answered ${response.status}`);
  const megabytes = (bytes: number): number => Math.ceil(bytes / 1e6);
  const bar = new SingleBar({
    format: `${url} {bar} {value}/{total} MB`,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
  });
  bar.start(megabytes(Number(response.headers.get('content-length'))), 0);
  let received = 0;
  const body = Readable.fromWeb(response.body).map((chunk: Buffer) => {
    bar.update(megabytes((received += chunk.length)));
    return chunk;
  });
  // A name of its own, since several selectors may start together.
  const partial = `${path}.${crypto.randomUUID()}.partial`;
  await pipeline(body, createWriteStream(partial)).finally(() => bar.stop());
  await rename(partial, path);
}

/** A folder is taken as it is; a Hugging Face name is downloaded once. */
export async function bertFolder(nameOrFolder: string): Promise<string> {
  if (existsSync(nameOrFolder)) return nameOrFolder;
  if (!HUB_NAME.test(nameOrFolder))
    throw new Error(`the BERT ${nameOrFolder} is neither a folder nor a Hugging Face name`);
  const folder = join(cacheFolder('bert'), nameOrFolder);
  const hub = process.env.HF_ENDPOINT ?? 'https://huggingface.co';
  await mkdir(folder, { recursive: true });
  for (const file of FILES.filter((file) => !existsSync(join(folder, file)))) {
    await download(`${hub}/${nameOrFolder}/resolve/main/${file}`, join(folder, file)).catch(
      (cause: Error) => {
        const remedy = `give --bert a folder with ${FILES.join(', ')}`;
        throw new Error(`cannot download ${nameOrFolder} (${cause.message}): ${remedy}`, { cause });
      },
    );
  }
  return folder;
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
