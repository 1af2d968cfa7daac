import { type ChildProcess, fork } from 'node:child_process';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { readSafetensors, type Tensor, type Tf, type Weights } from '#tensor';
import type { LatticePair } from '#lccn';
import { handOver } from './handover.js';
import type { BatchGradients } from './learner.js';
import type { SummarizerSetup } from './summarizer-exercise.js';

export interface WorkerStart {
  setup: SummarizerSetup;
  threads: number;
  /** For what is handed over. The workers remove it, since they outlive a trainer that is killed. */
  folder: string;
}

export interface Share {
  weightsFile: string;
  pairs: LatticePair[];
  dropout: number;
  seed: number;
}

export interface Answer {
  loss: number;
  gradientsFile: string;
}

function ask(worker: ChildProcess, question: WorkerStart | Share): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const died = (): void =>
      reject(new Error('a training process died, perhaps out of memory; the last checkpoint is kept'));
    worker.once('exit', died).once('message', (answer) => {
      worker.off('exit', died);
      resolve(answer as Answer);
    });
    worker.send(question, (error) => error && died());
  });
}

/** Splits each batch over processes. A small model's operations are too short for threads to share well. */
export class GradientWorkers {
  private constructor(
    private readonly tf: Tf,
    private readonly workers: ChildProcess[],
    private readonly folder: string,
  ) {}

  static async start(tf: Tf, count: number, start: Omit<WorkerStart, 'folder'>): Promise<GradientWorkers> {
    const folder = await mkdtemp(join(tmpdir(), 'zhaiyao-training-'));
    const workers = Array.from({ length: count }, () =>
      fork(new URL('./gradient-worker.js', import.meta.url)),
    );
    await Promise.all(workers.map((worker) => ask(worker, { ...start, folder })));
    return new GradientWorkers(tf, workers, folder);
  }

  /** The mean over the shares. The caller disposes of the gradients. */
  async learn(
    weights: Weights,
    { pairs, dropout, seed }: Omit<Share, 'weightsFile'>,
  ): Promise<BatchGradients> {
    const { tf } = this;
    const weightsFile = await handOver(join(this.folder, 'weights'), weights);
    const workers = this.workers.slice(0, pairs.length);
    const count = workers.length;
    const lessons = await Promise.all(
      workers.map(async (worker, share) => {
        const own = pairs.filter((_, pair) => pair % count === share);
        const { loss, gradientsFile } = await ask(worker, {
          weightsFile,
          pairs: own,
          dropout,
          seed: seed * count + share,
        });
        return { loss, gradients: await readSafetensors(gradientsFile) };
      }),
    );
    const meanOf = (name: string): Tensor => {
      const [{ data, shape }, ...others] = lessons.map(({ gradients }) => gradients.get(name)!);
      for (const other of others)
        for (let cell = 0; cell < data.length; cell++) data[cell] += other.data[cell];
      for (let cell = 0; cell < data.length; cell++) data[cell] /= count;
      return tf.tensor(data, shape);
    };
    return {
      loss: lessons.reduce((sum, { loss }) => sum + loss / count, 0),
      gradients: new Map([...weights.keys()].map((name) => [name, meanOf(name)])),
    };
  }

  close(): void {
    for (const worker of this.workers) if (worker.connected) worker.disconnect();
  }
}
