import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { decode } from '@msgpack/msgpack';
import { unzipSync } from 'fflate';
import { Parser } from 'pickleparser';

export interface PkusegModel {
  /** The words of its training text. */
  words: Set<string>;
  features: Map<string, number>;
  /** For each tag, whether it begins a word. */
  begins: boolean[];
  /** A row of tags for each feature, and then for each tag a row of the tags before it. */
  weights: Float64Array;
  /** A domain's terms, which join the words that the tagger cut them into. */
  terms: Set<string>;
}

interface FeatureTable {
  unigram: string[];
  feature_to_idx: Record<string, number>;
  tag_to_idx: Record<string, number>;
}

const WEIGHTS = 'weights.npz';
const unpickle = async <Value>(path: string): Promise<Value> =>
  new Parser().parse<Value>(await readFile(path));

async function readFeatures(folder: string): Promise<FeatureTable> {
  const packed = join(folder, 'features.msgpack');
  return existsSync(packed)
    ? (decode(await readFile(packed)) as FeatureTable)
    : unpickle(join(folder, 'features.pkl'));
}

async function readWeights(folder: string): Promise<Float64Array> {
  const npy = unzipSync(await readFile(join(folder, WEIGHTS)))['w.npy'];
  const dataStart = 10 + new DataView(npy.buffer, npy.byteOffset).getUint16(8, true);
  if (!Buffer.from(npy.subarray(0, dataStart)).includes("'<f8'"))
    throw new Error('its weights are not 64-bit floats');
  return new Float64Array(new Uint8Array(npy.subarray(dataStart)).buffer);
}

async function readTerms(folder: string): Promise<Set<string>> {
  const files = (await readdir(folder)).filter((file) => file.endsWith('_dict.pkl'));
  const lists = await Promise.all(files.map((file) => unpickle<string>(join(folder, file))));
  return new Set(lists.flatMap((list) => list.trim().split('\n')));
}

export async function readPkusegModel(folder: string): Promise<PkusegModel> {
  try {
    const { unigram, feature_to_idx, tag_to_idx } = await readFeatures(folder);
    const begins: boolean[] = [];
    for (const [tag, index] of Object.entries(tag_to_idx)) begins[index] = tag.includes('B');
    const features = new Map(Object.entries(feature_to_idx));
    const weights = await readWeights(folder);
    if (weights.length !== begins.length * (features.size + begins.length))
      throw new Error('its weights do not fit its features');
    return { words: new Set(unigram), features, begins, weights, terms: await readTerms(folder) };
  } catch (cause) {
    throw new Error(`cannot read the PKUSEG model ${folder}: ${(cause as Error).message}`, { cause });
  }
}

/** The folder itself if it is a model, and otherwise the models in it. */
export async function pkusegFolders(folder: string): Promise<string[]> {
  const inside = existsSync(folder) ? (await readdir(folder)).sort().map((name) => join(folder, name)) : [];
  const models = [folder, ...inside].filter((path) => existsSync(join(path, WEIGHTS)));
  if (models.length === 0)
    throw new Error(`${folder} holds no PKUSEG model: there is no ${WEIGHTS} in it or in its folders`);
  return models;
}
