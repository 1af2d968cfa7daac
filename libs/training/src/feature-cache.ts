import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheFolder, openEngine } from '#tensor';
import { type Bert, type FeatureReader, openFeatureReader } from '#selector';

/** BERT's states stay within ±16, so 16 bits hold them to three decimals. */
const STEPS_IN_ONE = 1024;

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** The BERT is frozen, so a text's features are computed once, and kept on disk for later epochs and runs. */
export async function cachedFeatures(
  name: string,
  bert: Bert,
  threads: number,
  { int8 }: { int8: boolean },
): Promise<FeatureReader> {
  const read = await openFeatureReader(await openEngine({ engine: 'onnx', device: 'cpu', threads }), bert, {
    int8: int8 ? 'rows' : undefined,
  });
  const folder = join(cacheFolder('features'), hashOf(JSON.stringify([name, bert.layers, int8])));
  await mkdir(folder, { recursive: true });
  async function featuresOf(text: string): Promise<Float32Array> {
    const path = join(folder, hashOf(text));
    if (!existsSync(path)) {
      const [features] = await read([text]);
      const partial = `${path}.${process.pid}`;
      await writeFile(partial, new Int16Array(features.map((value) => Math.round(value * STEPS_IN_ONE))));
      await rename(partial, path);
    }
    const { buffer, byteOffset, length } = await readFile(path);
    const features = new Float32Array(new Int16Array(buffer, byteOffset, length / 2));
    for (let cell = 0; cell < features.length; cell++) features[cell] /= STEPS_IN_ONE;
    return features;
  }
  return async (texts) => {
    const features: Float32Array[] = [];
    for (const text of texts) features.push(await featuresOf(text));
    return features;
  };
}
