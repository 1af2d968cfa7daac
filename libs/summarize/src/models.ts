import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { selectorFiles } from '#selector';
import { FORMATS, readConfig, readVersion } from '#lccn';
import {
  type BySelector,
  type ModelDescription,
  type SelectedPost,
  type SelectorName,
  SELECTORS,
} from './types.js';

export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('#package.json'));
/** The default model, and the one that writes freely. */
export const BUNDLED_MODELS = {
  abridging: join(PACKAGE_ROOT, 'models', 'lccn-abridge'),
  free: join(PACKAGE_ROOT, 'models', 'lccn-small'),
};

function hashOf(contents: (string | Buffer)[]): string {
  return contents
    .reduce((hash, content) => hash.update(content), createHash('sha256'))
    .digest('hex')
    .slice(0, 12);
}

const bySelector = (valueOf: (selector: SelectorName) => string): BySelector =>
  Object.fromEntries(SELECTORS.map((selector) => [selector, valueOf(selector)])) as BySelector;

/** A model's own folder for a selector if it has one, and otherwise that of the bundled model of its format. */
export function selectorFolder(model: string, name: 'small' | 'bert' | 'selector'): string {
  const bundled = name === 'selector' ? BUNDLED_MODELS.free : BUNDLED_MODELS.abridging;
  return join(existsSync(join(model, name)) ? model : bundled, name);
}

async function proposerHash(model: string, name: 'small' | 'bert'): Promise<string> {
  const files = await selectorFiles(selectorFolder(model, name));
  return hashOf(await Promise.all(files.map((file) => readFile(file))));
}

export async function describeModel(folder = BUNDLED_MODELS.abridging): Promise<ModelDescription> {
  if (!existsSync(join(folder, 'config.json')))
    throw new Error(`${folder} is not a model folder: it has no config.json`);
  const { format, name, segmenters } = await readConfig(folder);
  const own = await readVersion(folder);
  const common = { folder: resolve(folder), segmenters };
  if (format === FORMATS.free)
    return { ...common, version: own, versions: bySelector(() => own), defaultSelector: 'encoder' };

  const small = await proposerHash(folder, 'small');
  // The small selector finds the window that BERT reads.
  const bert = hashOf([small, await proposerHash(folder, 'bert')]);
  const proposers = bySelector((selector) => (selector === 'bert' ? bert : small));
  const versions = bySelector((selector) => `${name}@${hashOf([own, selector, proposers[selector]])}`);
  return { ...common, version: versions.small, versions, defaultSelector: 'small', proposers };
}

/** The selector under which a model summarizes a post: the post's own, unless that ran for another kind of model. */
export function selectorUsed(
  { proposers, defaultSelector }: Pick<ModelDescription, 'proposers' | 'defaultSelector'>,
  { selector, proposer }: Pick<SelectedPost, 'selector' | 'proposer'>,
): SelectorName {
  return (proposers ? proposers[selector] === proposer : selector !== 'small') ? selector : defaultSelector;
}

export function segmenterMismatch(trainedWith: string[], used: string[]): string | undefined {
  if (String(trainedWith.toSorted()) === String(used.toSorted())) return undefined;
  return (
    `the model was trained on lattices from ${trainedWith.join(', ')}, but gets them from ${used.join(', ')}; ` +
    'summaries may suffer until --pkuseg matches or the model is fine-tuned with it'
  );
}
