import type { Engine, FloatTensor, HostTensor, Program } from '#tensor';
import { readBert } from '../bert/bert-folder.js';
import { openFeatureReader } from '../bert/character-features.js';
import type { Line } from '#truth';
import { Choices } from './choices.js';
import { lineFeed, STATE_INPUTS, windowFeed } from './feeds.js';
import { type Grade, GRADES, type Kind, KINDS, type Tone, TONES } from './labels.js';
import { judgingGraph, readingGraph } from './network.js';
import { readSelector, type SelectorModel } from './selector-folder.js';
import { type Window, wordEdges } from './window.js';

export type Chances<Label extends string> = Record<Label, number>;

/** What a selector's network makes of a window. */
export interface Reading {
  window: Window;
  choices: Choices;
  /** For each character, the chance that a good line keeps it. */
  kept: Float32Array;
  kind: Chances<Kind>;
  tone: Chances<Tone>;
  /** The judge's view of each line. */
  grade(lines: Line[]): Promise<Chances<Grade>[]>;
}

/** The labelled lines are terse, and longer ones are read as good more often. */
const STRETCHING = 1.25;

function chances<Label extends string>(
  labels: readonly Label[],
  { data }: HostTensor,
  row = 0,
): Chances<Label> {
  return Object.fromEntries(
    labels.map((label, place) => [label, data[row * labels.length + place]]),
  ) as Chances<Label>;
}

export const likeliestOf = <Label extends string>(chances: Chances<Label>): Label =>
  (Object.keys(chances) as Label[]).reduce((best, label) => (chances[label] > chances[best] ? label : best));

type Features = (window: Window) => Float32Array | Promise<Float32Array>;

async function openFeatures(
  engine: Engine,
  { config, lexicon }: SelectorModel,
  bert?: string,
): Promise<Features> {
  if (lexicon) return (window) => lexicon.featuresOf(window);
  const { name, layers } = config.bert!;
  const frozen = await readBert(bert ?? name, layers, config.shape.features);
  const read = await openFeatureReader(engine, frozen, { int8: 'rows' });
  return async ({ lattice }) => (await read([lattice.text]))[0];
}

/** A selector's network. It reads one window at a time, so no result depends on a batch. */
export class Proposer {
  private constructor(
    private readonly featuresOf: Features,
    private readonly width: number,
    private readonly reader: Program,
    private readonly judge: Program,
  ) {}

  /** `bert` is another copy of the BERT that it was trained on, such as a local folder. */
  static async open(engine: Engine, folder: string, bert?: string): Promise<Proposer> {
    const model = await readSelector(folder);
    const { shape } = model.config;
    return new Proposer(
      await openFeatures(engine, model, bert),
      shape.features,
      await engine.compile(readingGraph(shape), model.weights, { int8: 'tensor' }),
      await engine.compile(judgingGraph(shape), model.weights, { int8: 'tensor' }),
    );
  }

  async read(window: Window): Promise<Reading> {
    const { host } = await this.reader.run(windowFeed([window], [await this.featuresOf(window)], this.width));
    const { states, table, kept } = host;
    const [, rows] = states.shape;
    return {
      window,
      choices: new Choices(
        table.data as Float32Array,
        rows,
        window.lattice.text,
        wordEdges(window),
        STRETCHING,
      ),
      kept: kept.data.subarray(1) as Float32Array,
      kind: chances(KINDS, host.kind),
      tone: chances(TONES, host.tone),
      grade: async (lines) => {
        const feed = lineFeed(lines.map((line) => ({ line, firstRow: 0, characters: rows - 1 })));
        const { grades } = (
          await this.judge.run({ ...feed, ...STATE_INPUTS.feed({ states: states as FloatTensor }) })
        ).host;
        return lines.map((_, row) => chances(GRADES, grades, row));
      },
    };
  }
}
