import { initialWeights, type Tf } from '#tensor';
import { readBert } from '#selector';
import { END, FORMATS, type Model, type Shape, Vocabulary, teacherForcedGraph } from '#lccn';
import type { CorpusFile } from './corpus.js';
import { DEFAULT_SEARCH, type Preset } from './presets.js';
import { startFromBert } from './pretrained-embeddings.js';

export interface NewModelSettings {
  architecture: Shape['architecture'];
  /** A BERT whose embeddings start the model's. */
  embeddingsFrom?: string;
  seed: number;
}

const PAIRS_COUNTED = 50_000;

/** How often each character is expected in a drawn pair's field. */
function frequencies(files: CorpusFile[], field: 'text' | 'summary'): Map<string, number> {
  const total = files.reduce((sum, { weights }) => sum + weights[0] + weights[1], 0);
  const counts = new Map<string, number>();
  for (const { pairs, weights } of files) {
    const counted = pairs.sample(PAIRS_COUNTED);
    const share = (weights[0] + weights[1]) / total / counted.length;
    for (const pair of counted)
      for (const character of pair[field]) counts.set(character, (counts.get(character) ?? 0) + share);
  }
  return counts;
}

export async function newModel(
  tf: Tf,
  files: CorpusFile[],
  preset: Preset,
  settings: NewModelSettings,
): Promise<Model> {
  const [read, written] = [frequencies(files, 'text'), frequencies(files, 'summary')];
  const useOf = (character: string): number => (read.get(character) ?? 0) + 5 * (written.get(character) ?? 0);
  const characters = [...new Set([...read.keys(), ...written.keys()])]
    .filter((character) => !/[\p{C}\ufffd]/u.test(character))
    .sort((a, b) => useOf(b) - useOf(a))
    .slice(0, preset.characters);
  const vocabulary = Vocabulary.of([...new Set(files.map(({ style }) => style))], characters);
  const shape = { architecture: settings.architecture, ...preset.shape, vocabularySize: vocabulary.size };

  const weights = initialWeights(teacherForcedGraph(shape), settings.seed);
  const logFrequency = (token: string, id: number): number =>
    id === END ? 0 : Math.log((written.get(token) ?? 0) + 1e-4);
  weights.get('generation.bias')!.data.set(vocabulary.tokens.map(logFrequency));
  if (settings.embeddingsFrom)
    startFromBert(tf, weights.get('embeddings')!, vocabulary, await readBert(settings.embeddingsFrom, 0));

  const search = { ...DEFAULT_SEARCH, style: files[0].style };
  return {
    config: { format: FORMATS.free, name: 'new', shape, segmenters: [], search, maskedBy: [] },
    vocabulary,
    weights,
  };
}
