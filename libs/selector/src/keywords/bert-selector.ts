import type { Engine } from '#tensor';
import { isWord, tokensOf } from '#lattice';
import { readBert } from '../bert/bert-folder.js';
import { openFeatureReader } from '../bert/character-features.js';
import { type KeywordScorer, topKeywords } from './keywords.js';
import { headFeed, headGraph, readHead } from './selector-head.js';

/** Section III-E. `bert` is another copy of the BERT that the head was trained on, such as a local folder. */
export async function openBertSelector(
  engine: Engine,
  headFolder: string,
  bert?: string,
): Promise<KeywordScorer> {
  const { config, weights } = await readHead(headFolder);
  const frozen = await readBert(bert ?? config.bert, config.layers, config.inputWidth);
  const readFeatures = await openFeatureReader(engine, frozen);
  const head = await engine.compile(headGraph(config), weights);

  return async (lattices) => {
    const posts = lattices.map(tokensOf);
    const words = posts.map((tokens) => tokens.filter(isWord));
    const features = await readFeatures(lattices.map(({ text }) => text));
    const { data, shape } = (await head.run(headFeed(features, words, config.inputWidth))).host.probabilities;
    return posts.map((tokens, post) => {
      const firstWord = tokens.length - words[post].length;
      return topKeywords(tokens, (_, token) => data[post * shape[1] + token - firstWord]);
    });
  };
}
