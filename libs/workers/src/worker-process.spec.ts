import { once } from 'node:events';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WorkerProcess } from './worker-process.js';

it('waits for a worker that is busy, up to the deadline of its batch', async () => {
  const worker = new WorkerProcess();
  onTestFinished(() => vi.useRealTimers() && worker.close());
  const predictorModule = join(import.meta.dirname, 'scripted-predictor.fixture.mjs');
  await worker.ask({ open: { predictorModule, settings: {} } }, Infinity);
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const reply = worker.ask({ run: { inputs: [{ fault: 'spin' }] } }, 100);
  for (let second = 1; second < 100; second++) {
    vi.advanceTimersByTime(1000);
    await once(worker['pings'], 'data');
  }
  expect(worker.alive).toBe(true);
  vi.advanceTimersByTime(1000);
  expect(await reply).toEqual({ fault: 'late', message: 'the inference worker did not finish within 100 s' });
});
