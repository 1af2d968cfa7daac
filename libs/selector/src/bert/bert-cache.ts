import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { getHFHubCachePath, getRepoFolderName, REGEX_COMMIT_HASH } from '@huggingface/hub';
import { cacheFolder } from '#tensor';
import { HubModel } from './hub-download.js';

const FILES = ['config.json', 'tokenizer_config.json', 'vocab.txt', 'model.safetensors'];
const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?$/;
/** What the bundled selectors were trained on. */
const PINNED: Partial<Record<string, string>> = {
  'google-bert/bert-base-chinese': '8f23c25b06e129b6c986331a13d8d025a92cf0ea',
};

const isComplete = (folder: string): boolean => FILES.every((file) => existsSync(join(folder, file)));

async function findOrDownload(ownFolder: string, name: string, revision: string): Promise<string> {
  const repository = join(getHFHubCachePath(), getRepoFolderName({ type: 'model', name }));
  const snapshot = (commit: string): string => join(repository, 'snapshots', commit);
  const ref = join(repository, 'refs', revision);
  const known = existsSync(ref) ? (await readFile(ref, 'utf8')).trim() : revision;
  const found = [ownFolder, snapshot(known)].find(isComplete);
  if (found) return found;
  if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) throw new Error('HF_HUB_OFFLINE is set');

  const model = new HubModel(name);
  const commit = REGEX_COMMIT_HASH.test(known) ? known : await model.commitOf(revision);
  if (!REGEX_COMMIT_HASH.test(commit)) throw new Error(`the hub names no commit for ${revision}`);
  const folder = process.env.HF_HOME || process.env.HF_HUB_CACHE ? snapshot(commit) : ownFolder;
  await model.download(commit, FILES, folder);
  if (folder !== ownFolder && commit !== revision) {
    await mkdir(dirname(ref), { recursive: true });
    await writeFile(ref, commit);
  }
  return folder;
}

/**
 * The folder of the BERT `owner/name` or `owner/name@revision`, in our cache or in Hugging Face's.
 * It is downloaded once: to theirs if HF_HOME or HF_HUB_CACHE names one.
 */
export async function cachedBert(reference: string): Promise<string> {
  const [, name, revision = PINNED[name] ?? 'main'] = HUB_NAME.exec(reference) ?? [];
  if (!name) throw new Error(`the BERT ${reference} is neither a folder nor a Hugging Face name`);
  try {
    return await findOrDownload(join(cacheFolder('bert'), reference), name, revision);
  } catch (error) {
    const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const reason = cause ? `${message}: ${cause.message || cause.code}` : message;
    throw new Error(
      `cannot download ${reference} (${reason}). Try again, which resumes; set HF_ENDPOINT to a mirror, ` +
        `or HF_TOKEN for a private model; or give --bert a folder with ${FILES.join(', ')}`,
      { cause: error },
    );
  }
}
