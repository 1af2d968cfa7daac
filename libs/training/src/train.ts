import { loadTensorflow, nativeBackend } from '#tensor';
import { openSegmenters, type SegmenterSettings } from '#lattice';
import { readCorpusFile } from './corpus.js';
import { readPairs } from './pair-files.js';
import { type ProposerPreset, proposerTask } from './proposer/proposer-task.js';
import { selectorTask, type SelectorTaskSettings } from './selector-task.js';
import { summarizerTask, type SummarizerTaskSettings } from './summarizer-task.js';
import { type LoopSettings, type Task, TrainingLoop, type TrainingReport } from './training-loop.js';

export interface TrainSettings
  extends Omit<SummarizerTaskSettings, 'preset'>, SelectorTaskSettings, LoopSettings, SegmenterSettings {
  preset: SummarizerTaskSettings['preset'] | ProposerPreset | 'selector';
  valid?: string[];
  batch?: number;
}

const MOST_VALIDATION_PAIRS = 1000;

/** `files` are as `readCorpusFile` takes them. A folder that holds a checkpoint goes on from it. */
export async function train(files: string[], settings: TrainSettings): Promise<TrainingReport> {
  if (!settings.minutes && !settings.pairs) throw new Error('give a budget: --minutes or --pairs');
  const tf = loadTensorflow({ threads: settings.threads });
  const inputs = {
    files: await Promise.all(files.map(readCorpusFile)),
    validation: (await Promise.all((settings.valid ?? []).map(readPairs))).flatMap((pairs) =>
      pairs.slice(0, MOST_VALIDATION_PAIRS),
    ),
    segmenters: await openSegmenters(settings),
  };
  const { preset } = settings;
  let task: Task;
  if (preset === 'selector') task = await selectorTask(tf, inputs, settings);
  else if (preset === 'small-selector' || preset === 'bert-selector')
    task = await proposerTask(tf, inputs, { ...settings, preset });
  else task = await summarizerTask(tf, inputs, { ...settings, preset });
  task.recipe.batch = settings.batch ?? task.recipe.batch;

  const { weights, progress } = task.checkpoint;
  const parameters = [...weights.values()].reduce((sum, { data }) => sum + data.length, 0);
  const device = nativeBackend(tf).isUsingGpuDevice ? 'GPU' : 'CPU';
  const resumed = progress.pairs > 0 ? `, resuming after ${progress.pairs} pairs` : '';
  console.error(`training ${(parameters / 1e6).toFixed(2)}M parameters on the ${device}${resumed}`);
  return new TrainingLoop(tf, task, settings).run();
}
