import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, expect, it, vi } from 'vitest';
import { InferenceUnavailableError, ModelUnavailableError, PostInferenceError } from './errors.js';
import { Pool } from './pool.js';

const predictorModule = join(import.meta.dirname, 'scripted-predictor.fixture.mjs');
const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-pool-'));
const base = { predictorModule, settings: {}, device: 'cpu', workers: 1, batchTokens: 1600 } as const;
const ids = (count: number) => [...Array(count).keys()];
const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000 });
let pool: Pool<object, { id: number; model: string; batch: number; pid: number }, string>;

async function start(options = {}) {
  pool = new Pool({ ...base, tokensOf: () => 100, ...options });
  return pool.start();
}

function flagFile(name: string, content = '') {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

afterEach(() => vi.useRealTimers() && pool?.close());
afterAll(() => rmSync(folder, { recursive: true }));

it('runs a lone post alone, and what arrives together in batches up to the budget', async () => {
  const onBatch = vi.fn();
  expect(await start({ onBatch })).toBe('ready');
  expect(await pool.run({ id: 7 })).toMatchObject({ id: 7, batch: 1 });
  const results = await Promise.all(ids(40).map((id) => pool.run({ id })));
  expect(results.map(({ id }) => id)).toEqual(ids(40));
  expect(onBatch.mock.calls.map(([{ posts }]) => posts)).toEqual([1, 16, 16, 8]);
  expect(onBatch.mock.calls[1][0]).toMatchObject({ device: 'cpu', paddedTokens: 1600, replay: false });
});

it('shares what is waiting among the free workers, within a cap on posts', async () => {
  await start({ workers: 2, batchPosts: 4 });
  const results = await Promise.all(ids(6).map((id) => pool.run({ id })));
  expect(results.map(({ batch }) => batch)).toEqual([3, 3, 3, 3, 3, 3]);
  expect(new Set(results.map(({ pid }) => pid)).size).toBe(2);
  expect(
    Math.max(...(await Promise.all(ids(20).map((id) => pool.run({ id })))).map(({ batch }) => batch)),
  ).toBe(4);
});

it('runs live posts first, and replays in small batches only while live posts are arriving', async () => {
  await start();
  const [alone] = await Promise.all(ids(16).map((id) => pool.run({ id }, { replay: true })));
  expect(alone.batch).toBe(16);
  const order: number[] = [];
  const results = await Promise.all(
    ids(6).map((id) => pool.run({ id }, { replay: id < 4 }).finally(() => order.push(id))),
  );
  expect(order).toEqual([4, 5, 0, 1, 2, 3]);
  expect(results.map(({ batch }) => batch)).toEqual([1, 1, 1, 1, 2, 2]);
});

it('keeps one of its workers free of a replay while live posts are arriving', async () => {
  await start({ workers: 2 });
  await pool.run({ id: 0 });
  const results = await Promise.all(ids(10).map((id) => pool.run({ id }, { replay: true })));
  expect(new Set(results.map(({ pid }) => pid)).size).toBe(1);
});

it('slows a caller that awaits room', async () => {
  await start();
  let longestQueue = 0;
  const results = [];
  for (const id of ids(500)) {
    await pool.room();
    results.push(pool.run({ id }));
    longestQueue = Math.max(longestQueue, pool.waiting);
  }
  expect((await Promise.all(results)).map(({ id }) => id)).toEqual(ids(500));
  expect(longestQueue).toBe(pool.capacity);
});

it.each(['throw', 'exhaust', 'crash'])('fails only the post that makes the model %s', async (fault) => {
  await start();
  const results = await Promise.allSettled(ids(4).map((id) => pool.run({ id, fault: id === 2 && fault })));
  expect(results.map(({ status }) => status)).toEqual(['fulfilled', 'fulfilled', 'rejected', 'fulfilled']);
  expect((results[2] as PromiseRejectedResult).reason).toBeInstanceOf(PostInferenceError);
});

it.each(['crash', 'break'])(
  'replaces a worker after a %s that is no fault of the post, and runs the post again',
  async (fault) => {
    const onWarning = vi.fn();
    await start({ onWarning });
    const before = await pool.run({ id: 0 });
    const after = await pool.run({ id: 1, fault, once: flagFile(fault) });
    expect(after.pid).not.toBe(before.pid);
    expect(pool.pids).toEqual([after.pid]);
    expect(onWarning).toHaveBeenCalledWith(expect.stringMatching(/(SIGKILL\)|was lost); starting another/));
  },
);

it('replaces a stopped worker, says so, and blames no post', async () => {
  const [onWarning, onWorkerLost] = [vi.fn(), vi.fn()];
  await start({ onWarning, onWorkerLost });
  const [stopped] = pool.pids;
  process.kill(stopped, 'SIGSTOP');
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  const results = Promise.all(ids(3).map((id) => pool.run({ id })));
  await new Promise(setImmediate);
  vi.advanceTimersByTime(60_000);
  expect((await results).map(({ id }) => id)).toEqual(ids(3));
  expect(onWarning.mock.calls).toEqual([
    [`the inference worker ${stopped} stopped answering; starting another`],
  ]);
  expect(onWorkerLost.mock.calls).toEqual([['stopped']]);
  expect(() => process.kill(stopped, 0)).toThrow('ESRCH');
});

it.each(['throw', 'crash'])('blames no post while every post makes the model %s', async (fault) => {
  const failIf = flagFile(`outage-${fault}`, fault);
  await start({ settings: { failIf } });
  const errors = await Promise.all(ids(2).map((id) => pool.run({ id }).catch((error) => error)));
  expect(errors).toEqual([expect.any(InferenceUnavailableError), expect.any(InferenceUnavailableError)]);
  rmSync(failIf);
  expect(await pool.run({ id: 2 })).toMatchObject({ id: 2 });
});

it('halves its batches when memory runs out, and loses nothing', async () => {
  const onWarning = vi.fn();
  await start({ settings: { memoryFor: 5 }, onWarning });
  const results = await Promise.all(ids(64).map((id) => pool.run({ id })));
  expect(results.map(({ id, batch }) => [id, batch])).toEqual(ids(64).map((id) => [id, 4]));
  expect(onWarning.mock.calls.length).toBeLessThan(4);
});

it('does not blame a post when there is no memory even for one', async () => {
  await start({ settings: { memoryFor: 0 } });
  await expect(pool.run({ id: 0 })).rejects.toThrow(InferenceUnavailableError);
});

it('serves several models, and recycles the worker that holds too many without a warning', async () => {
  const onWarning = vi.fn();
  await start({ onWarning });
  const run = (folder: string) => pool.run({}, { model: { folder, version: folder } });
  const results = await Promise.all([pool.run({}), run('a'), run('b'), run('a'), run('c'), run('d')]);
  expect(results.map(({ model }) => model)).toEqual(['own', 'a', 'b', 'a', 'c', 'd']);
  expect(results[5].pid).not.toBe(results[0].pid);
  expect(onWarning).not.toHaveBeenCalled();
});

it('tries a missing model once for all the posts that wait for it, and spares the others', async () => {
  const log = flagFile('opened');
  await start({ settings: { log } });
  const model = { folder: 'missing', version: 'gone' };
  const failing = ids(50).map((id) => pool.run({ id }, { model }).catch((error) => error));
  expect(await pool.run({ id: 7 }, { replay: true })).toMatchObject({ id: 7 });
  expect(new Set(await Promise.all(failing))).toEqual(
    new Set([new ModelUnavailableError('missing is not a model folder')]),
  );
  expect(readFileSync(log, 'utf8')).toBe('own missing ');
});

it("passes on the predictor's error at the start, and reports a failure while no worker can restart", async () => {
  const refuseIf = flagFile('refuse');
  await expect(start({ workers: 2, settings: { refuseIf } })).rejects.toThrow(
    'no CUDA device: install the driver',
  );
  rmSync(refuseIf);
  await start({ settings: { refuseIf } });
  flagFile('refuse');
  process.kill(pool.pids[0], 'SIGKILL');
  await expect(pool.run({ id: 0 })).rejects.toThrow(InferenceUnavailableError);
  expect(pool.failure?.message).toContain('no CUDA device');
  rmSync(refuseIf);
  await eventually(() => expect(pool.failure).toBeUndefined());
  expect(await pool.run({ id: 1 })).toMatchObject({ id: 1 });
});

/** As a program would that is given to Node on its command line. */
function runProgram(ending: string) {
  const script = `
    const { Pool } = await import(${JSON.stringify(new URL('pool.js', import.meta.url))});
    const pool = new Pool({ ...${JSON.stringify(base)}, tokensOf: () => 1 });
    await pool.start();
    ${ending}`;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', script]);
  // The worker shares its parent's stderr, which closes only when both have gone.
  parent.stderr.resume();
  return once(parent, 'close');
}

it('leaves no worker behind when its process is killed, not even one that hangs', async () => {
  const ending = `pool.run({ fault: 'spin' }); setTimeout(() => process.kill(process.pid, 'SIGKILL'), 200)`;
  expect(await runProgram(ending)).toEqual([null, 'SIGKILL']);
});

it('lets its process exit once it is closed, even in the middle of a batch', async () => {
  const ending = `pool.run({ fault: 'spin' }).catch(() => {}); await new Promise(setImmediate); await pool.close()`;
  expect(await runProgram(ending)).toEqual([0, null]);
});
