import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { loadTensorflow, readSafetensors } from '#tensor';
import type { Answer, Share, WorkerStart } from './gradient-workers.js';
import { handOver } from './handover.js';
import { Learner, toHost } from './learner.js';
import { summarizerExercises } from './summarizer-exercise.js';

// Ctrl-C reaches the whole process group; the trainer finishes its step, and then closes the channel.
process.on('SIGINT', () => {});

process.once('message', ({ setup, threads, folder }: WorkerStart) => {
  process.on('disconnect', () => {
    rmSync(folder, { recursive: true, force: true });
    process.exit();
  });
  const tf = loadTensorflow({ device: 'cpu', threads });
  const exerciseOf = summarizerExercises(tf, setup);
  const learner = new Learner(tf);

  async function learn({ weightsFile, pairs, dropout, seed }: Share): Promise<Answer> {
    learner.load(await readSafetensors(weightsFile));
    const { loss, gradients } = learner.learn(exerciseOf(pairs), dropout, seed);
    const gradientsFile = await handOver(join(folder, `gradients-${process.pid}`), toHost(gradients));
    tf.dispose([...gradients.values()]);
    return { loss, gradientsFile };
  }
  process.on(
    'message',
    (share: Share) => void learn(share).then((answer) => process.send!(answer, () => {})),
  );
  process.send!('ready');
});
