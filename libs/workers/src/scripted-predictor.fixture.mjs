import { appendFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import process from 'node:process';

/** A predictor whose inputs say what goes wrong. Each output tells of the batch and the process it came from. */
export default async function openPredictor({ refuseIf, failIf, memoryFor = Infinity, log }, model) {
  const { folder = 'own' } = model ?? {};
  if (log) appendFileSync(log, `${folder} `);
  if (refuseIf && existsSync(refuseIf)) throw new Error('no CUDA device: install the driver');
  if (folder === 'missing') throw new Error('missing is not a model folder');
  let broken = false;
  return {
    info: 'ready',
    sample: async () => ({}),
    async run(inputs) {
      const outage = failIf && existsSync(failIf) && [{ fault: readFileSync(failIf, 'utf8') }];
      for (const { fault, once } of outage || inputs) {
        if (once && !existsSync(once)) continue;
        if (once) rmSync(once);
        if (fault === 'throw') throw new RangeError('a bad lattice');
        if (fault === 'exhaust') throw new RangeError('Array buffer allocation failed');
        if (fault === 'crash') process.kill(process.pid, 'SIGKILL');
        if (fault === 'break') broken = true;
        while (fault === 'spin');
      }
      if (broken) throw new Error('the device was lost');
      if (inputs.length > memoryFor)
        throw new Error('Failed to allocate memory for requested buffer of size 9');
      return inputs.map(({ id }) => ({ id, model: folder, batch: inputs.length, pid: process.pid }));
    },
  };
}
