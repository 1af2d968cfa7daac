import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { encodeSafetensors, readJsonFile, readSafetensors, type Weights, writeAtomically } from '#tensor';
import { Lexicon } from './lexicon.js';

const CONFIG = 'config.json';
const WEIGHTS = 'weights.safetensors';
const ENTRIES = 'lexicon.json';
const VECTORS = 'lexicon.safetensors';
const count = z.int().positive();

const configSchema = z.object({
  format: z.literal(2, 'a selector that proposes lines has format 2'),
  /** The BERT that it reads, and how many of its layers. Without one, it reads its lexicon. */
  bert: z.object({ name: z.string(), layers: count }).optional(),
  shape: z.object({ features: count, width: count, layers: count, pointer: count, judge: count }),
});
export type SelectorConfig = z.infer<typeof configSchema>;
export type SelectorShape = SelectorConfig['shape'];

export interface SelectorModel {
  config: SelectorConfig;
  weights: Weights;
  lexicon?: Lexicon;
}

export const readSelectorConfig = (folder: string): Promise<SelectorConfig> =>
  readJsonFile(join(folder, CONFIG), configSchema);

/** All the files that decide what a selector proposes. */
export async function selectorFiles(folder: string): Promise<string[]> {
  const { bert } = await readSelectorConfig(folder);
  return [CONFIG, WEIGHTS, ...(bert ? [] : [ENTRIES, VECTORS])].map((file) => join(folder, file));
}

export async function readLexicon(folder: string): Promise<Lexicon> {
  const list = z.array(z.string());
  const entries = await readJsonFile(join(folder, ENTRIES), z.object({ characters: list, words: list }));
  const vectors = await readSafetensors(join(folder, VECTORS));
  const [characters, words] = (['characters', 'words'] as const).map((name) => {
    if (vectors.get(name)?.shape[0] !== entries[name].length)
      throw new Error(
        `${join(folder, VECTORS)} does not have a vector for each of the ${name} of ${ENTRIES}`,
      );
    return { entries: entries[name], vectors: vectors.get(name)! };
  });
  return new Lexicon(characters, words);
}

export async function writeLexicon(folder: string, { characters, words }: Lexicon): Promise<void> {
  await mkdir(folder, { recursive: true });
  const vectors = new Map(Object.entries({ characters: characters.vectors, words: words.vectors }));
  await writeAtomically(join(folder, VECTORS), encodeSafetensors(vectors, 'F16'));
  const entries = { characters: characters.entries, words: words.entries };
  await writeAtomically(join(folder, ENTRIES), `${JSON.stringify(entries)}\n`);
}

export async function readSelector(folder: string): Promise<SelectorModel> {
  const config = await readSelectorConfig(folder);
  const weights = await readSafetensors(join(folder, WEIGHTS));
  return { config, weights, lexicon: config.bert ? undefined : await readLexicon(folder) };
}
