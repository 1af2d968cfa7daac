import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { peerPython } from '../tools/full-tests/prerequisites.js';
import { root, temporaryFolder, zhaiyao } from './zhaiyao.fixture.js';

const SAMPLES = join(root, 'samples/posts.jsonl');

it('bench gives every ratio, the plot and the long run', async () => {
  const plot = join(await temporaryFolder(), 'latency.svg');
  const flags = ['--rounds=1', '--json', '--peer', peerPython(), '--plot', plot, '--soak=1000', '--beam=2'];
  const { stdout, stderr, code } = await zhaiyao(['bench', SAMPLES, ...flags]);
  expect(code, stderr).toBe(0);

  const { posts, ratios, soak, latency_ms_under_load } = JSON.parse(stdout);
  expect(posts).toBe(readFileSync(SAMPLES, 'utf8').trim().split('\n').length);
  const names = [
    'vs_ctranslate2_float32',
    'vs_ctranslate2_int8',
    'batched_vs_single',
    'pipeline_vs_engine',
    'idle_latency_vs_engine',
  ];
  for (const name of names) expect(ratios[name], name).toBeGreaterThan(0);
  expect(soak.map(({ posts }) => posts)).toEqual([100, 200, 300, 400, 500, 600, 700, 800, 900, 1000]);
  expect(latency_ms_under_load).toHaveLength(7);
  expect(readFileSync(plot, 'utf8')).toContain('p95');
}, 400_000);

it('bench says what its peer needs', async () => {
  const { stderr, code } = await zhaiyao(['bench', SAMPLES, '--peer', join(root, 'no-such-python')]);
  expect(code).toBe(1);
  expect(stderr).toContain('pip install ctranslate2');
});
