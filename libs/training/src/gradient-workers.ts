import { type ChildProcess, fork } from 'node:child_process';
import type { FloatTensor, Tensor, Tf, Weights } from '#engines';
import type { LatticePair } from '#lccn';
import type { Lesson } from './learner.js';
import type { SummarizerSetup } from './summarizer-exercise.js';

export interface WorkerStart {
  setup: SummarizerSetup;
  threads: number;
}

export interface Share {
  weights: Weights;
  pairs: LatticePair[];
  dropout: number;
  seed: number;
}

function ask<Answer>(worker: ChildProcess, question: WorkerStart | Share): Promise<Answer> {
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
  ) {}

  static async start(tf: Tf, count: number, start: WorkerStart): Promise<GradientWorkers> {
    const entry = new URL('./gradient-worker.js', import.meta.url);
    const workers = Array.from({ length: count }, () => fork(entry, { serialization: 'advanced' }));
    await Promise.all(workers.map((worker) => ask(worker, start)));
    return new GradientWorkers(tf, workers);
  }

  /** The mean over the shares. The caller disposes of the gradients. */
  async learn({ pairs, seed, ...rest }: Share): Promise<Lesson<Tensor>> {
    const { tf } = this;
    const workers = this.workers.slice(0, pairs.length);
    const count = workers.length;
    const lessons = await Promise.all(
      workers.map((worker, share) =>
        ask<Lesson<FloatTensor>>(worker, {
          ...rest,
          pairs: pairs.filter((_, pair) => pair % count === share),
          seed: seed * count + share,
        }),
      ),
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
      gradients: new Map([...rest.weights.keys()].map((name) => [name, meanOf(name)])),
    };
  }

  close(): void {
    for (const worker of this.workers) if (worker.connected) worker.disconnect();
  }
}
