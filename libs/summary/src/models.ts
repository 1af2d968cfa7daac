import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { readConfig, readVersion } from '#lccn';

export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('#package.json'));
const BUNDLED_MODEL = join(PACKAGE_ROOT, 'models', 'lccn-small');

export interface ModelDescription {
  folder: string;
  version: string;
  segmenters: string[];
}

export async function describeModel(folder = BUNDLED_MODEL): Promise<ModelDescription> {
  if (!existsSync(join(folder, 'config.json')))
    throw new Error(`${folder} is not a model folder: it has no config.json`);
  const { segmenters } = await readConfig(folder);
  return { folder: resolve(folder), version: await readVersion(folder), segmenters };
}

/** A model's own `selector` folder if it has one, and otherwise the bundled model's. */
export function selectorFolder(model = BUNDLED_MODEL): string {
  return join(existsSync(join(model, 'selector')) ? model : BUNDLED_MODEL, 'selector');
}

export function segmenterMismatch(trainedWith: string[], used: string[]): string | undefined {
  if (String(trainedWith.toSorted()) === String(used.toSorted())) return undefined;
  return (
    `the model was trained on lattices from ${trainedWith.join(', ')}, but gets them from ${used.join(', ')}; ` +
    'summaries may suffer until --pkuseg matches or the model is fine-tuned with it'
  );
}
