import { existsSync, rmSync } from 'node:fs';
import process from 'node:process';

/** A predictor whose inputs say what goes wrong. Each output tells of the batch and the process it came from. */
export default async function openPredictor({ refuseIf, memoryFor = Infinity }, folder = 'own') {
  if (refuseIf && existsSync(refuseIf)) throw new Error('no CUDA device: install the driver');
  if (folder === 'missing') throw new Error('missing is not a model folder');
  let broken = false;
  return {
    version: folder,
    info: 'ready',
    async run(inputs) {
      for (const { fault, once } of inputs) {
        if (once && !existsSync(once)) continue;
        if (once) rmSync(once);
        if (fault === 'throw') throw new RangeError('a bad lattice');
        if (fault === 'crash') process.kill(process.pid, 'SIGKILL');
        if (fault === 'break') broken = true;
      }
      if (broken) throw new Error('the device was lost');
      if (inputs.length > memoryFor)
        throw new Error('Failed to allocate memory for requested buffer of size 9');
      return inputs.map(({ id }) => ({ id, model: folder, batch: inputs.length, pid: process.pid }));
    },
  };
}
