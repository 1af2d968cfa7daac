import { initialWeights, openEngine, type Tf } from '#engines';
import {
  type FeatureReader,
  type HeadConfig,
  headFeed,
  headGraph,
  openFeatureReader,
  readBert,
  readHead,
  wordLogits,
  writeHead,
} from '#keywords';
import { isWord, tokensOf } from '#lattice';
import { WINDOW } from '#summary';
import { firstCheckpoint, readCheckpoint } from './checkpoint.js';
import { Sampler, toLatticePair } from './corpus.js';
import { keywordLoss } from './losses.js';
import { SELECTOR_PRESET } from './presets.js';
import type { TaskInputs } from './summarizer-task.js';
import type { Task } from './training-loop.js';

export interface SelectorTaskSettings {
  out: string;
  from?: string;
  bert?: string;
  bertLayers: number;
  threads: number;
  seed: number;
}

const CACHE_BYTES = 4 * 2 ** 30;

/** The BERT is frozen, so a text's features are computed once, for as many texts as the cache holds. */
function cached(read: FeatureReader): FeatureReader {
  const cache = new Map<string, Float32Array>();
  let bytes = 0;
  return async (texts) => {
    const missing = texts.filter((text) => !cache.has(text));
    const fresh = new Map((await read(missing)).map((features, text) => [missing[text], features]));
    for (const [text, features] of fresh)
      if ((bytes += features.byteLength) <= CACHE_BYTES) cache.set(text, features);
    return texts.map((text) => fresh.get(text) ?? cache.get(text)!);
  };
}

export async function selectorTask(
  tf: Tf,
  inputs: TaskInputs,
  settings: SelectorTaskSettings,
): Promise<Task> {
  const resumed = await readCheckpoint<HeadConfig>(settings.out, 'selector');
  const earlier = settings.from ? await readHead(settings.from) : undefined;
  const known = resumed?.setup ?? earlier?.config;
  const name = settings.bert ?? known?.bert ?? SELECTOR_PRESET.bert;
  const bert = await readBert(name, known?.layers ?? settings.bertLayers);
  const config = known ?? {
    format: 1,
    bert: name,
    layers: bert.layers,
    inputWidth: bert.config.hidden_size,
    hidden: SELECTOR_PRESET.hidden,
  };
  const checkpoint =
    resumed ??
    firstCheckpoint('selector', config, earlier?.weights ?? initialWeights(headGraph(config), settings.seed));

  const engine = await openEngine({ engine: 'onnx', device: 'cpu', threads: settings.threads });
  const readFeatures = cached(await openFeatureReader(engine, bert));
  const reading = { segmenters: inputs.segmenters, window: WINDOW };
  return {
    checkpoint,
    recipe: { ...SELECTOR_PRESET },
    sampler: new Sampler(inputs.files, reading, settings.seed, checkpoint.progress.drawn),
    validation: inputs.validation.flatMap((pair) => toLatticePair(pair, '', reading) ?? []),
    writeModel: (weights) => writeHead(settings.out, { config, weights }),
    async exercise(pairs) {
      const words = pairs.map(({ lattice }) => tokensOf(lattice).filter(isWord));
      const features = await readFeatures(pairs.map(({ lattice }) => lattice.text));
      return {
        feed: headFeed(features, words, config.inputWidth),
        score: (ops) => ({
          loss: keywordLoss(
            tf,
            wordLogits(ops, config),
            words,
            pairs.map(({ summary }) => summary),
          ),
        }),
      };
    },
  };
}
