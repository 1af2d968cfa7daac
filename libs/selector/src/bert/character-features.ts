import type { CompileOptions, Engine } from '#tensor';
import type { Bert } from './bert-folder.js';
import { bertFeed, bertGraph } from './bert-network.js';

/** For each text, Section III-E's x^c: [characters, hidden]. A character has the state of the piece that covers it. */
export type FeatureReader = (texts: string[]) => Promise<Float32Array[]>;

/** Enough to keep an engine busy, and few enough to keep a wide BERT's memory small. */
const TEXTS_AT_ONCE = 8;

export async function openFeatureReader(
  engine: Engine,
  bert: Bert,
  options?: CompileOptions,
): Promise<FeatureReader> {
  const program = await engine.compile(bertGraph(bert), bert.weights, options);
  const { pieces, config } = bert;
  const width = config.hidden_size;

  return async (texts) => {
    const features: Float32Array[] = [];
    for (let first = 0; first < texts.length; first += TEXTS_AT_ONCE) {
      const pieced = texts.slice(first, first + TEXTS_AT_ONCE).map((text) => pieces.encode(text));
      const { states } = (await program.run(bertFeed(pieced.map(({ ids }) => ids)))).host;
      pieced.forEach(({ placeOfCharacter }, text) => {
        const rows = new Float32Array(placeOfCharacter.length * width);
        placeOfCharacter.forEach((place, character) => {
          const start = (text * states.shape[1] + place) * width;
          rows.set(states.data.subarray(start, start + width), character * width);
        });
        features.push(rows);
      });
    }
    return features;
  };
}
