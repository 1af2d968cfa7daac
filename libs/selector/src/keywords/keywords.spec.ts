import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { initialWeights, openEngine } from '#tensor';
import { buildLattice, openSegmenters, tokensOf } from '#lattice';
import { expectStatesOfTransformers, TINY_BERT } from '../bert/reference.fixture.js';
import { headGraph, openBertSelector, openTfidf, topKeywords, writeHead } from '../index.js';

const segmenters = await openSegmenters();
const lattices = [
  '博物馆今天展出青铜器，青铜器来自我们的一座古墓，大家可以免费预约参观，展览持续到年底',
  '新款iPhone15涨价',
].map((text) => buildLattice(text, segmenters));
const temporary = () => mkdtempSync(join(tmpdir(), 'zhaiyao-keywords-'));

it('TF-IDF puts a repeated rare word first, and keeps ten', async () => {
  const [keywords] = await (await openTfidf())(lattices);
  expect(keywords).toHaveLength(10);
  expect(keywords[0].word).toBe('青铜器');
  expect(keywords.map(({ word }) => word)).not.toContain('我们');
});

it("BERT's states are those of the transformers library", () =>
  expectStatesOfTransformers(TINY_BERT, 'tiny.json', 'onnx'));

it('the BERT selector scores a post the same alone and in a batch', async () => {
  const folder = temporary();
  const config = { format: 1, bert: TINY_BERT, layers: 1, inputWidth: 16, hidden: 4 };
  await writeHead(folder, { config, weights: initialWeights(headGraph(config), 1) });
  const select = await openBertSelector(
    await openEngine({ engine: 'onnx', device: 'cpu', threads: 1 }),
    folder,
  );
  const together = await select(lattices);
  expect(together[0]).toHaveLength(10);
  expect(together[1]).toEqual((await select([lattices[1]]))[0]);
});

it('no keyword starts with the unit of a date or a number before it', () => {
  const tokens = tokensOf({
    text: '20日起免费',
    words: [
      [2, 4],
      [4, 6],
    ],
  });
  expect(topKeywords(tokens, () => 1).map(({ word }) => word)).toEqual(['免费']);
});
