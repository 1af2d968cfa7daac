import { basename, resolve } from 'node:path';
import { nativeBackend, type Tf } from '#tensor';
import type { Segmenter } from '#lattice';
import { FORMATS, type LatticePair, readModel, Vocabulary, writeModel } from '#lccn';
import { type Checkpoint, firstCheckpoint, readCheckpoint } from './checkpoint.js';
import { type CorpusFile, latticePairs, Sampler } from './corpus.js';
import { GradientWorkers } from './gradient-workers.js';
import { newModel, type NewModelSettings } from './new-model.js';
import type { Pair } from './pair-files.js';
import { ABRIDGING_SEARCH, FINE_TUNING_PACE, PRESETS } from './presets.js';
import { summarizerExercises, type SummarizerSetup } from './summarizer-exercise.js';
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
  threads: number;
  processes: number;
}

async function start(
  tf: Tf,
  inputs: TaskInputs,
  settings: SummarizerTaskSettings,
): Promise<Checkpoint<SummarizerSetup>> {
  const { config, vocabulary, weights } = settings.from
    ? await readModel(settings.from)
    : await newModel(tf, inputs.files, PRESETS[settings.preset], settings);
  const named = {
    ...config,
    ...(settings.preset === 'abridger' && {
      format: FORMATS.abridging,
      search: { ...config.search, ...ABRIDGING_SEARCH },
      maskedBy: [],
    }),
    name: basename(resolve(settings.out)),
    segmenters: inputs.segmenters.map(({ name }) => name),
  };
  return firstCheckpoint(settings.preset, { config: named, tokens: vocabulary.tokens }, weights);
}

export async function summarizerTask(
  tf: Tf,
  inputs: TaskInputs,
  settings: SummarizerTaskSettings,
): Promise<Task<LatticePair>> {
  const checkpoint =
    (await readCheckpoint<SummarizerSetup>(settings.out, settings.preset)) ??
    (await start(tf, inputs, settings));
  const { setup } = checkpoint;
  const { config } = setup;
  const vocabulary = new Vocabulary(setup.tokens);
  const maker = latticePairs({ segmenters: inputs.segmenters, window: config.shape.window });
  // A file that the model has no style for teaches the style that it writes in.
  const files = inputs.files.map((file) =>
    vocabulary.styles.includes(file.style) ? file : { ...file, style: config.search.style },
  );
  const preset = PRESETS[settings.preset];
  const processes = nativeBackend(tf).isUsingGpuDevice ? 1 : Math.min(settings.processes, settings.threads);
  const threads = Math.floor(settings.threads / processes);

  return {
    checkpoint,
    recipe: {
      ...preset,
      pace: (step, progress) => preset.pace(step, progress) * (settings.from ? FINE_TUNING_PACE : 1),
    },
    sampler: new Sampler(files, maker, settings.seed, checkpoint.progress.drawn),
    validation: inputs.validation.flatMap((pair) => maker.make(pair, config.search.style) ?? []),
    workers: processes > 1 ? await GradientWorkers.start(tf, processes, { setup, threads }) : undefined,
    writeModel: (weights) => writeModel(settings.out, { config, vocabulary, weights }),
    exercise: summarizerExercises(tf, setup),
  };
}
