import { createHash } from 'node:crypto';
import { mkdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { encodeSafetensors, readJsonFile, readSafetensors, type Weights, writeAtomically } from '#tensor';
import { configSchema, type ModelConfig } from './config.js';
import { Vocabulary } from './vocabulary.js';

const CONFIG = 'config.json';
const VOCABULARY = 'vocabulary.json';
const WEIGHTS = 'weights.safetensors';

export interface Model {
  config: ModelConfig;
  vocabulary: Vocabulary;
  weights: Weights;
}

export const readConfig = (folder: string): Promise<ModelConfig> =>
  readJsonFile(join(folder, CONFIG), configSchema);

/** The name and a hash of all that decides a summary. The card is left out, so that editing it changes no version. */
export async function readVersion(folder: string): Promise<string> {
  const { name } = await readConfig(folder);
  const hash = createHash('sha256');
  for (const file of [CONFIG, VOCABULARY, WEIGHTS]) hash.update(await readFile(join(folder, file)));
  return `${name}@${hash.digest('hex').slice(0, 12)}`;
}

export async function readModel(folder: string): Promise<Model> {
  return {
    config: await readConfig(folder),
    vocabulary: new Vocabulary(await readJsonFile(join(folder, VOCABULARY), z.array(z.string()))),
    weights: await readSafetensors(join(folder, WEIGHTS)),
  };
}

export async function writeModel(folder: string, { config, vocabulary, weights }: Model): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeAtomically(join(folder, WEIGHTS), encodeSafetensors(weights, 'F16'));
  await writeAtomically(join(folder, VOCABULARY), `${JSON.stringify(vocabulary.tokens)}\n`);
  await writeAtomically(join(folder, CONFIG), `${JSON.stringify(config, null, 2)}\n`);
}
