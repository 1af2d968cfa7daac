import { initialWeights, type Tf } from '#tensor';
import { type HeadConfig, headFeed, headGraph, readBert, readHead, wordLogits, writeHead } from '#selector';
import { isWord, tokensOf } from '#lattice';
import type { LatticePair } from '#lccn';
import { WINDOW } from '#summarize';
import { firstCheckpoint, readCheckpoint } from './checkpoint.js';
import { latticePairs, Sampler } from './corpus.js';
import { cachedFeatures } from './feature-cache.js';
import { keywordLoss } from './losses.js';
import { SELECTOR_PRESET } from './presets.js';
import type { TaskInputs } from './summarizer-task.js';
import type { Task } from './training-loop.js';

export interface SelectorTaskSettings {
  out: string;
  from?: string;
  bert?: string;
  bertLayers?: number;
  threads: number;
  seed: number;
}

export async function selectorTask(
  tf: Tf,
  inputs: TaskInputs,
  settings: SelectorTaskSettings,
): Promise<Task<LatticePair>> {
  const resumed = await readCheckpoint<HeadConfig>(settings.out, 'selector');
  const earlier = settings.from ? await readHead(settings.from) : undefined;
  const known = resumed?.setup ?? earlier?.config;
  const name = settings.bert ?? known?.bert ?? SELECTOR_PRESET.bert;
  const bert = await readBert(name, known?.layers ?? settings.bertLayers ?? SELECTOR_PRESET.layers);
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

  const readFeatures = await cachedFeatures(name, bert, settings.threads, { int8: false });
  const maker = latticePairs({ segmenters: inputs.segmenters, window: WINDOW });
  return {
    checkpoint,
    recipe: { ...SELECTOR_PRESET },
    sampler: new Sampler(inputs.files, maker, settings.seed, checkpoint.progress.drawn),
    validation: inputs.validation.flatMap((pair) => maker.make(pair, '') ?? []),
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
