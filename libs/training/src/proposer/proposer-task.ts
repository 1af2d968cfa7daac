import {
  type Bert,
  type FeatureReader,
  type Lexicon,
  readBert,
  readLexicon,
  readSelector,
  type SelectorConfig,
  wholeSelectorGraph,
  writeHead,
  writeLexicon,
} from '#selector';
import { initialWeights, seededRandom, type Tf } from '#tensor';
import { type Checkpoint, firstCheckpoint, readCheckpoint } from '../checkpoint.js';
import { Sampler } from '../corpus.js';
import { cachedFeatures } from '../feature-cache.js';
import { FINE_TUNING_PACE, PROPOSER_PRESET, SELECTOR_PRESET } from '../presets.js';
import type { SelectorTaskSettings } from '../selector-task.js';
import type { TaskInputs } from '../summarizer-task.js';
import type { Task } from '../training-loop.js';
import { type LabelledWindow, labelledWindows } from './examples.js';
import { buildLexicon } from './lexicon-builder.js';
import { proposerExercise } from './proposer-exercise.js';

export type ProposerPreset = 'small-selector' | 'bert-selector';
type Settings = SelectorTaskSettings & { preset: ProposerPreset };

/** BERT reads this many posts for a new lexicon, from the first file on. */
const LEXICON_POSTS = 20_000;
/** Many served posts have no headline, so a selector must not lean on one. */
const HINTED_SHARE = 0.5;

async function openBert(
  { name, layers }: NonNullable<SelectorConfig['bert']>,
  settings: Settings,
): Promise<[Bert, FeatureReader]> {
  const bert = await readBert(settings.bert ?? name, layers);
  return [bert, await cachedFeatures(settings.bert ?? name, bert, settings.threads, { int8: true })];
}

async function newLexicon(tf: Tf, inputs: TaskInputs, [bert, read]: [Bert, FeatureReader]): Promise<Lexicon> {
  const maker = labelledWindows(inputs.segmenters);
  const windows: LabelledWindow[] = [];
  for (const { pairs } of inputs.files) {
    for (let pair = 0; pair < pairs.length && windows.length < LEXICON_POSTS; pair++) {
      const window = maker.make(pairs.at(pair), '');
      if (window) windows.push(window);
    }
  }
  console.error(`making the lexicon from BERT's reading of ${windows.length} posts`);
  return buildLexicon(tf, bert, read, windows);
}

/** A small selector's lexicon is frozen, so it is written here, once. */
async function start(tf: Tf, inputs: TaskInputs, settings: Settings): Promise<Checkpoint<SelectorConfig>> {
  const { preset, out, from } = settings;
  if (from) {
    const { config, weights, lexicon } = await readSelector(from);
    if (Boolean(lexicon) !== (preset === 'small-selector'))
      throw new Error(`${from} was not made with --preset ${preset}`);
    if (lexicon) await writeLexicon(out, lexicon);
    return firstCheckpoint(preset, config, weights);
  }
  const bert = {
    name: settings.bert ?? SELECTOR_PRESET.bert,
    layers: settings.bertLayers ?? PROPOSER_PRESET.layers,
  };
  let config: SelectorConfig;
  if (preset === 'bert-selector') {
    const features = (await readBert(bert.name, 0)).config.hidden_size;
    config = { format: 2, bert, shape: { features, ...PROPOSER_PRESET.shape } };
  } else {
    const lexicon = await newLexicon(tf, inputs, await openBert(bert, settings));
    await writeLexicon(out, lexicon);
    config = { format: 2, shape: { features: lexicon.width, ...PROPOSER_PRESET.shape } };
  }
  return firstCheckpoint(preset, config, initialWeights(wholeSelectorGraph(config.shape), settings.seed));
}

async function featureSource(
  { bert }: SelectorConfig,
  settings: Settings,
): Promise<(posts: LabelledWindow[]) => Float32Array[] | Promise<Float32Array[]>> {
  if (bert) {
    const [, read] = await openBert(bert, settings);
    return (posts) => read(posts.map(({ lattice }) => lattice.text));
  }
  const lexicon = await readLexicon(settings.out);
  return (posts) => posts.map((post) => lexicon.featuresOf(post));
}

export async function proposerTask(
  tf: Tf,
  inputs: TaskInputs,
  settings: Settings,
): Promise<Task<LabelledWindow>> {
  const checkpoint =
    (await readCheckpoint<SelectorConfig>(settings.out, settings.preset)) ??
    (await start(tf, inputs, settings));
  const config = checkpoint.setup;
  const featuresOf = await featureSource(config, settings);
  const maker = labelledWindows(inputs.segmenters);
  const random = seededRandom(settings.seed + checkpoint.progress.steps);
  const sometimesHinted: typeof maker = {
    ...maker,
    make: (pair, style) => maker.make(random() < HINTED_SHARE ? pair : { ...pair, headline: null }, style),
  };
  return {
    checkpoint,
    recipe: {
      ...PROPOSER_PRESET,
      pace: (step, progress) => PROPOSER_PRESET.pace(step, progress) * (settings.from ? FINE_TUNING_PACE : 1),
    },
    sampler: new Sampler(inputs.files, sometimesHinted, settings.seed, checkpoint.progress.drawn),
    validation: inputs.validation.flatMap((pair) => maker.make(pair, '') ?? []),
    writeModel: (weights) => writeHead(settings.out, { config, weights }),
    exercise: async (posts) => proposerExercise(tf, config.shape, posts, await featuresOf(posts)),
  };
}
