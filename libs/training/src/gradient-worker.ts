import { loadTensorflow } from '#engines';
import type { Share, WorkerStart } from './gradient-workers.js';
import { Learner, toHost } from './learner.js';
import { summarizerExercises } from './summarizer-exercise.js';

// Ctrl-C reaches the whole process group; the trainer finishes its step, and then closes the channel.
process.on('SIGINT', () => {});
process.on('disconnect', () => process.exit());

process.once('message', ({ setup, threads }: WorkerStart) => {
  const tf = loadTensorflow({ device: 'cpu', threads });
  const exerciseOf = summarizerExercises(tf, setup);
  const learner = new Learner(tf);

  process.on('message', ({ weights, pairs, dropout, seed }: Share) => {
    learner.load(weights);
    const { loss, gradients } = learner.learn(exerciseOf(pairs), dropout, seed);
    process.send!({ loss, gradients: toHost(gradients) }, () => {});
    tf.dispose([...gradients.values()]);
  });
  process.send!('ready');
});
