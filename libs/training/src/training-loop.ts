import { setImmediate as letSignalsIn } from 'node:timers/promises';
import type { Tf, Weights } from '#tensor';
import { type Checkpoint, type Progress, writeCheckpoint } from './checkpoint.js';
import { batchesByLength, type Example, type Sampler } from './corpus.js';
import { assignAll, type Exercise, Learner, type BatchGradients, toHost } from './learner.js';
import { Optimizer } from './optimizer.js';
import type { Recipe } from './presets.js';
import { TrainingBar } from './progress-bar.js';

/** What is being trained: the summarizer, or a selector. */
export interface Task<Made extends Example = Example> {
  checkpoint: Checkpoint<unknown>;
  recipe: Recipe;
  sampler: Sampler<Made>;
  validation: Made[];
  /** Where the gradients are computed, when not in this process. */
  workers?: {
    learn(weights: Weights, batch: { pairs: Made[]; dropout: number; seed: number }): Promise<BatchGradients>;
    close(): void;
  };
  exercise(pairs: Made[]): Exercise | Promise<Exercise>;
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

const VALIDATION_BATCH = 16;

export class TrainingLoop {
  private readonly learner: Learner;
  private readonly optimizer: Optimizer;
  private readonly progress: Progress;
  private readonly bar = new TrainingBar();

  constructor(
    private readonly tf: Tf,
    private readonly task: Task,
    private readonly settings: LoopSettings,
  ) {
    const { weights, moments, progress } = task.checkpoint;
    this.learner = new Learner(tf);
    this.learner.load(weights);
    this.optimizer = new Optimizer(tf, this.learner.variables, task.recipe.optimizer);
    assignAll(tf, this.optimizer.state, moments);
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
          savedAt = performance.now() / 1000 - began;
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
      this.task.workers?.close();
    }
  }

  private spent(): number {
    const { minutes = Infinity, pairs = Infinity } = this.settings;
    return Math.min(1, Math.max(this.progress.seconds / 60 / minutes, this.progress.pairs / pairs));
  }

  private async step(): Promise<number> {
    const { progress, task, learner } = this;
    const { batch, dropout } = task.recipe;
    const pairs = task.sampler.nextBatch(batch, this.spent());
    const seed = this.settings.seed + progress.steps;
    const { loss, gradients } = task.workers
      ? await task.workers.learn(toHost(learner.variables), { pairs, dropout, seed })
      : learner.learn(await task.exercise(pairs), dropout, seed);
    if (!Number.isFinite(loss))
      throw new Error(`the loss is ${loss} at step ${progress.steps}; the last checkpoint is kept`);

    progress.steps++;
    this.optimizer.apply(gradients, progress.steps, task.recipe.pace(progress.steps, this.spent()));
    progress.pairs += pairs.length;
    this.tf.dispose([...gradients.values()]);
    return loss;
  }

  private async validate(): Promise<number | null> {
    const { validation } = this.task;
    let sum = 0;
    for (const pairs of batchesByLength(validation, VALIDATION_BATCH)) {
      sum += pairs.length * this.learner.loss(await this.task.exercise(pairs));
    }
    return validation.length > 0 ? Number((sum / validation.length).toFixed(4)) : null;
  }

  private async save(): Promise<number | null> {
    const weights = toHost(this.learner.variables);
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
