import { basename, resolve } from 'node:path';
import type { Tf } from '#engines';
import type { Segmenter } from '#lattice';
import { type ModelConfig, pairBatch, readModel, Vocabulary, writeModel } from '#lccn';
import { type Checkpoint, firstCheckpoint, readCheckpoint } from './checkpoint.js';
import { type CorpusFile, Sampler, toLatticePair } from './corpus.js';
import { keywordLoss, summaryLoss } from './losses.js';
import { newModel, type NewModelSettings } from './new-model.js';
import type { Pair } from './pair-files.js';
import { PRESETS } from './presets.js';
import type { Task } from './training-loop.js';

export interface TaskInputs {
  files: CorpusFile[];
  validation: Pair[];
  segmenters: Segmenter[];
}

export interface SummarizerTaskSettings extends NewModelSettings {
  out: string;
  preset: keyof typeof PRESETS;
  /** A model folder to fine-tune. */
  from?: string;
}

interface Setup {
  config: ModelConfig;
  tokens: string[];
}

/** Teaches the encoder which tokens matter, with a signal at each of them, and makes it a selector. */
const KEYWORD_LOSS_WEIGHT = 2;
/** A finished model's rates were brought down to zero; full ones would undo much of that. */
const FINE_TUNING_PACE = 0.25;

async function start(
  tf: Tf,
  inputs: TaskInputs,
  settings: SummarizerTaskSettings,
): Promise<Checkpoint<Setup>> {
  const { config, vocabulary, weights } = settings.from
    ? await readModel(settings.from)
    : await newModel(tf, inputs.files, PRESETS[settings.preset], settings);
  const named = {
    ...config,
    name: basename(resolve(settings.out)),
    segmenters: inputs.segmenters.map(({ name }) => name),
  };
  return firstCheckpoint(settings.preset, { config: named, tokens: vocabulary.tokens }, weights);
}

export async function summarizerTask(
  tf: Tf,
  inputs: TaskInputs,
  settings: SummarizerTaskSettings,
): Promise<Task<Setup>> {
  const checkpoint =
    (await readCheckpoint<Setup>(settings.out, settings.preset)) ?? (await start(tf, inputs, settings));
  const { config } = checkpoint.setup;
  const vocabulary = new Vocabulary(checkpoint.setup.tokens);
  const reading = { segmenters: inputs.segmenters, window: config.shape.window };
  // A file that the model has no style for teaches the style that it writes in.
  const files = inputs.files.map((file) =>
    vocabulary.styles.includes(file.style) ? file : { ...file, style: config.search.style },
  );
  const preset = PRESETS[settings.preset];

  return {
    checkpoint,
    recipe: {
      ...preset,
      pace: (step, progress) => preset.pace(step, progress) * (settings.from ? FINE_TUNING_PACE : 1),
    },
    sampler: new Sampler(files, reading, settings.seed, checkpoint.progress.drawn),
    validation: inputs.validation.flatMap((pair) => toLatticePair(pair, config.search.style, reading) ?? []),
    writeModel: (weights) => writeModel(settings.out, { config, vocabulary, weights }),
    exercise(pairs) {
      const batch = pairBatch(pairs, vocabulary, config.shape);
      return {
        feed: batch.feed,
        score(ops) {
          const { loss, keywordLogits } = summaryLoss(tf, ops, config.shape, batch);
          const keywords = keywordLoss(
            tf,
            keywordLogits,
            batch.tokens,
            pairs.map(({ summary }) => summary),
          );
          return { loss, objective: tf.add(loss, tf.mul(keywords, KEYWORD_LOSS_WEIGHT)) };
        },
      };
    },
  };
}
