import { setImmediate as letSignalsIn } from 'node:timers/promises';
import {
  type Feed,
  seededRandom,
  type Tensor,
  type Tf,
  TfjsOps,
  type Variable,
  type Weights,
} from '#engines';
import type { LatticePair } from '#lccn';
import { type Checkpoint, type Progress, writeCheckpoint } from './checkpoint.js';
import { batchesByLength, type Sampler } from './corpus.js';
import { Optimizer } from './optimizer.js';
import type { Recipe } from './presets.js';
import { TrainingBar } from './progress-bar.js';

export interface Exercise {
  feed: Feed;
  /** `loss` is what is reported; `objective`, where it differs, is what is minimized. */
  score(ops: TfjsOps): { loss: Tensor; objective?: Tensor };
}

/** What is being trained: the summarizer, or the word selector. */
export interface Task<Setup> {
  checkpoint: Checkpoint<Setup>;
  recipe: Recipe;
  sampler: Sampler;
  validation: LatticePair[];
  exercise(pairs: LatticePair[]): Exercise | Promise<Exercise>;
  writeModel(weights: Weights): Promise<void>;
}

export interface LoopSettings {
  out: string;
  /** Budgets count over all of a folder's runs, and the first to be spent ends it. */
  minutes?: number;
  pairs?: number;
  checkpointMinutes: number;
  seed: number;
  /** Ends the run early, after a checkpoint. */
  signal?: AbortSignal;
}

export interface TrainingReport extends Omit<Progress, 'drawn'> {
  validationLoss: number | null;
}

const toHost = (variables: Map<string, Variable>): Weights =>
  new Map(
    [...variables].map(([name, variable]) => [
      name,
      { data: variable.dataSync<'float32'>(), shape: variable.shape },
    ]),
  );

export class TrainingLoop<Setup> {
  private readonly variables = new Map<string, Variable>();
  private readonly optimizer: Optimizer;
  private readonly progress: Progress;
  private readonly bar = new TrainingBar();

  constructor(
    private readonly tf: Tf,
    private readonly task: Task<Setup>,
    private readonly settings: LoopSettings,
  ) {
    const { weights, moments, progress } = task.checkpoint;
    tf.tidy(() => {
      for (const [name, { data, shape }] of weights)
        this.variables.set(name, tf.variable(tf.tensor(data, shape)));
    });
    this.optimizer = new Optimizer(tf, this.variables, task.recipe.optimizer);
    tf.tidy(() => {
      for (const [name, { data, shape }] of moments)
        this.optimizer.state.get(name)!.assign(tf.tensor(data, shape));
    });
    this.progress = progress;
  }

  async run(): Promise<TrainingReport> {
    const { progress, settings } = this;
    const began = performance.now() / 1000 - progress.seconds;
    let savedAt = progress.seconds;
    try {
      while (this.spent() < 1 && !settings.signal?.aborted) {
        if (progress.seconds - savedAt >= settings.checkpointMinutes * 60) {
          await this.save();
          savedAt = progress.seconds;
        }
        const loss = await this.step();
        progress.seconds = performance.now() / 1000 - began;
        this.bar.update(progress, this.spent(), loss);
        await letSignalsIn();
      }
      const validationLoss = await this.save();
      return {
        steps: progress.steps,
        pairs: progress.pairs,
        seconds: Math.round(progress.seconds),
        validationLoss,
      };
    } finally {
      this.bar.stop();
    }
  }

  private spent(): number {
    const { minutes = Infinity, pairs = Infinity } = this.settings;
    return Math.min(1, Math.max(this.progress.seconds / 60 / minutes, this.progress.pairs / pairs));
  }

  private ops(feed: Feed, dropout = 0): TfjsOps {
    const random = seededRandom(this.settings.seed + this.progress.steps);
    return new TfjsOps(this.tf, ({ name }) => this.variables.get(name)!, feed, { rate: dropout, random });
  }

  private async step(): Promise<number> {
    const { tf, progress, task } = this;
    const pairs = task.sampler.nextBatch(task.recipe.batch, this.spent());
    const exercise = await task.exercise(pairs);
    let reported = NaN;
    const gradients = tf.tidy(() => {
      const objectiveOf = (): Tensor => {
        const { loss, objective = loss } = exercise.score(this.ops(exercise.feed, task.recipe.dropout));
        [reported] = loss.dataSync();
        return objective;
      };
      return tf.variableGrads(() => objectiveOf() as ReturnType<Tf['scalar']>, [...this.variables.values()])
        .grads;
    });
    if (!Number.isFinite(reported))
      throw new Error(`the loss is ${reported} at step ${progress.steps}; the last checkpoint is kept`);
    progress.steps++;
    this.optimizer.apply(gradients, progress.steps, task.recipe.pace(progress.steps, this.spent()));
    progress.pairs += pairs.length;
    tf.dispose(gradients);
    return reported;
  }

  private async validate(): Promise<number | null> {
    const { validation, recipe } = this.task;
    let sum = 0;
    for (const pairs of batchesByLength(validation, recipe.batch)) {
      const exercise = await this.task.exercise(pairs);
      sum += pairs.length * this.tf.tidy(() => exercise.score(this.ops(exercise.feed)).loss.dataSync()[0]);
    }
    return validation.length > 0 ? Number((sum / validation.length).toFixed(4)) : null;
  }

  private async save(): Promise<number | null> {
    const weights = toHost(this.variables);
    await writeCheckpoint(this.settings.out, {
      ...this.task.checkpoint,
      weights,
      moments: toHost(this.optimizer.state),
    });
    await this.task.writeModel(weights);
    const loss = await this.validate();
    this.bar.stop();
    console.error(
      `checkpoint at ${this.progress.pairs} pairs${loss === null ? '' : `, validation loss ${loss}`}`,
    );
    return loss;
  }
}
