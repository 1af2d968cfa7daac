import type { Engine } from '#engines';
import { isWord, tokensOf } from '#lattice';
import { readBert } from './bert/bert-folder.js';
import { openFeatureReader } from './bert/character-features.js';
import { type KeywordScorer, topKeywords } from './keywords.js';
import { headFeed, headGraph, readHead } from './selector-head.js';

/** Section III-E. `bert` is another copy of the BERT that the head was trained on, such as a local folder. */
export async function openBertSelector(
  engine: Engine,
  headFolder: string,
  bert?: string,
): Promise<KeywordScorer> {
  const { config, weights } = await readHead(headFolder);
  const frozen = await readBert(bert ?? config.bert, config.layers);
  if (frozen.config.hidden_size !== config.inputWidth) {
    throw new Error(
      `the selector was trained on ${config.bert}, ${config.inputWidth} wide, but ${bert} is ${frozen.config.hidden_size} wide`,
    );
  }
  const readFeatures = await openFeatureReader(engine, frozen);
  const head = await engine.compile(headGraph(config), weights);

  return async (lattices) => {
    const words = lattices.map((lattice) => tokensOf(lattice).filter(isWord));
    const features = await readFeatures(lattices.map(({ text }) => text));
    const { data, shape } = (await head.run(headFeed(features, words, config.inputWidth))).host.probabilities;
    return words.map((tokens, post) => topKeywords(tokens, (_, word) => data[post * shape[1] + word]));
  };
}
