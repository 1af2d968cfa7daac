import { MAX_LINE_LENGTH, type SelectorShape } from '#selector';
import type { SearchSettings, Shape } from '#lccn';
import type { OptimizerSettings } from './optimizer.js';

export interface Recipe {
  optimizer: OptimizerSettings;
  /** The factor on every rate, from the step (counted from 1) and the share of the budget that is spent. */
  pace(step: number, progress: number): number;
  batch: number;
  dropout: number;
}

export interface Preset extends Recipe {
  shape: Omit<Shape, 'architecture' | 'vocabularySize'>;
  characters: number;
}

const PAPER_WIDTH = 512;
const PAPER_WARM_UP = 4000;

/** A short warm-up, flat, and then linearly to zero over the last 60% of the budget. */
export const flatThenDown: Recipe['pace'] = (step, progress) =>
  Math.min(1, step / 60) * Math.min(1, (1 - progress) / 0.6);

/** A finished model's rates were brought down to zero; full ones would undo much of that. */
export const FINE_TUNING_PACE = 0.25;

const SMALL: Preset = {
  shape: {
    width: 160,
    heads: 4,
    feedForward: 320,
    encoderLayers: 3,
    decoderLayers: 2,
    radius: 8,
    window: 140,
  },
  characters: 4000,
  optimizer: {
    method: 'muon',
    rates: { matrices: 3e-3, embeddings: 1e-2, others: 3e-3 },
    weightDecay: 0.05,
  },
  pace: flatThenDown,
  batch: 64,
  dropout: 0,
};

export const PRESETS = {
  small: SMALL,
  abridger: { ...SMALL, batch: 32 },
  paper: {
    shape: {
      width: PAPER_WIDTH,
      heads: 8,
      feedForward: 1024,
      encoderLayers: 6,
      decoderLayers: 6,
      radius: 8,
      window: 140,
    },
    characters: 4000,
    // Vaswani et al. multiply embeddings by the root of the width; ours are stored at that size, so their rate is.
    optimizer: {
      method: 'adam',
      rates: { matrices: 1, embeddings: Math.sqrt(PAPER_WIDTH), others: 1 },
      weightDecay: 0,
    },
    pace: (step) => PAPER_WIDTH ** -0.5 * Math.min(step ** -0.5, step * PAPER_WARM_UP ** -1.5),
    batch: 64,
    dropout: 0.1,
  },
} satisfies Record<string, Preset>;

/** The paper's LSTM is 512 wide and takes Adam at 3e-4, which suits its 2.4 million pairs and not a few thousand. */
export const SELECTOR_PRESET: Recipe & { bert: string; layers: number; hidden: number } = {
  bert: 'google-bert/bert-base-chinese',
  layers: 4,
  hidden: 96,
  optimizer: { method: 'adam', rates: { matrices: 1.5e-3, embeddings: 0, others: 3e-3 }, weightDecay: 0.1 },
  pace: flatThenDown,
  batch: 16,
  dropout: 0.15,
};

/** The selectors that propose lines, which differ only in what they read. */
export const PROPOSER_PRESET: Recipe & { layers: number; shape: Omit<SelectorShape, 'features'> } = {
  layers: 8,
  shape: { width: 192, layers: 2, pointer: 48, judge: 96 },
  optimizer: { method: 'muon', rates: { matrices: 4e-3, embeddings: 0, others: 3e-3 }, weightDecay: 0.1 },
  pace: flatThenDown,
  batch: 48,
  dropout: 0.15,
};

export const DEFAULT_SEARCH: Omit<SearchSettings, 'style'> = {
  beam: 10,
  minLength: 12,
  maxLength: 30,
  margin: 2.75,
  salience: 1,
  wordBeam: true,
  rules: true,
  shortlist: 500,
};

/** The selector has already chosen the lines' lengths and held them to the rules. */
export const ABRIDGING_SEARCH: Partial<SearchSettings> = {
  minLength: 1,
  maxLength: MAX_LINE_LENGTH,
  salience: 0,
  vote: 0.5,
};
