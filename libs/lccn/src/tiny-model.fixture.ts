import { initialWeights, normal, seededRandom } from '#tensor';
import { FORMATS, type Model, type SearchSettings, Vocabulary, teacherForcedGraph } from './index.js';

export const UNBOUNDED: SearchSettings = {
  beam: 10_000,
  minLength: 1,
  maxLength: 4,
  margin: 1e9,
  salience: 0,
  wordBeam: true,
  rules: false,
  shortlist: 100,
  style: 'plain',
};

/** 大 is outside the vocabulary, 好 outside the post, and 北京 occurs twice. */
export const LATTICE = {
  text: '北京大北京',
  words: [
    [0, 2],
    [0, 3],
    [1, 3],
    [1, 5],
    [3, 5],
  ],
};
export const LONGER_LATTICE = {
  text: '好好学习北京好大北京大学',
  words: [
    [0, 2],
    [0, 4],
    [2, 4],
    [4, 12],
    [8, 12],
  ],
};

export function tinyModel(architecture = 'lccn', seed = 1): Model {
  const vocabulary = Vocabulary.of(['plain'], [...'北京好']);
  const sizes = {
    width: 8,
    heads: 2,
    feedForward: 12,
    encoderLayers: 2,
    decoderLayers: 2,
    radius: 2,
    window: 140,
  };
  const shape = { architecture, ...sizes, vocabularySize: vocabulary.size };
  const weights = initialWeights(teacherForcedGraph(shape), seed);
  // Biases start at zero, where a mistake in them would not show.
  const random = seededRandom(seed);
  for (const { data } of weights.values())
    data.forEach((value, cell) => (data[cell] = value + 0.2 * normal(random)));
  const config = {
    format: FORMATS.free,
    name: 'tiny',
    shape,
    segmenters: [],
    search: UNBOUNDED,
    maskedBy: [],
  };
  return { config, vocabulary, weights };
}
