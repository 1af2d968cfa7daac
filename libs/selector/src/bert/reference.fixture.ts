import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openEngine } from '#tensor';
import { openFeatureReader, readBert } from '../index.js';

export const TINY_BERT = join(import.meta.dirname, 'fixtures', 'tiny');

/** The references come from tools/references/bert.py. The texts differ in length, so padding is tested too. */
export async function expectStatesOfTransformers(bertName, reference, engine) {
  const { layers, columns, cases } = JSON.parse(
    readFileSync(join(import.meta.dirname, 'fixtures', reference), 'utf8'),
  );
  const bert = await readBert(bertName, layers);
  const read = await openFeatureReader(await openEngine({ engine, device: 'cpu', threads: 1 }), bert);
  const features = await read(cases.map(({ text }) => text));
  cases.forEach(({ text, ids, states }, index) => {
    expect(bert.pieces.encode(text).ids).toEqual(ids);
    const ours = [...features[index]].filter((_, cell) => cell % bert.config.hidden_size < columns);
    expect(ours).toEqual(states.map((value) => expect.closeTo(value, 3)));
  });
}
