import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { TINY_BERT } from '../libs/selector/src/bert/reference.fixture.js';
import { inventedPosts } from '../tools/deployment/invented-posts.js';
import { softwareVulkan } from '../tools/full-tests/prerequisites.js';
import { CLI, ROOT, run, waitUntil } from '../tools/processes.js';

const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-models-'));
const at = (name) => join(folder, name);
const SAMPLES = join(ROOT, 'samples/posts.jsonl');
const BUNDLED = join(ROOT, 'models/lccn-small');
const zhaiyao = (args, env = {}) =>
  run(process.execPath, [CLI, ...args], { env: { ...process.env, ...env } });
const summaries = (args, env) =>
  zhaiyao(['summarize', SAMPLES, ...args], env)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const textsOf = (rows) => rows.map(({ summary, pieces, keywords }) => ({ summary, pieces, keywords }));

const PAIRS = at('pairs.jsonl');
const pairs = inventedPosts(0, 40).map(({ text }) => ({
  text: text.slice(0, 44),
  summary: text.slice(7, 23),
}));
writeFileSync(PAIRS, pairs.map((pair) => JSON.stringify(pair)).join('\n'));
const train = (out, ...args) =>
  JSON.parse(zhaiyao(['train', PAIRS, '--valid', PAIRS, '--out', at(out), ...args]));

afterAll(() => rmSync(folder, { recursive: true }));

describe('train', () => {
  it('resumes after kill -9, and learns', async () => {
    const args = ['--pairs=320', '--batch=8', '--checkpoint-minutes=0.02'];
    const first = spawn(process.execPath, [CLI, 'train', PAIRS, '--out', at('new'), ...args], {
      stdio: 'ignore',
    });
    await waitUntil('a checkpoint', () => existsSync(at('new/config.json')), 120, 20);
    first.kill('SIGKILL');
    await once(first, 'exit');

    const early = train('new', '--pairs=1');
    expect(early.pairs).toBeGreaterThan(0);
    expect(early.pairs).toBeLessThan(320);
    const late = train('new', '--pairs=320', '--batch=8');
    expect(late).toMatchObject({ pairs: 320, steps: 40 });
    expect(late.validationLoss).toBeLessThan(early.validationLoss / 2);
  }, 300_000);

  it('fine-tunes a model folder within a time budget, and will not train over it', () => {
    expect(
      train('tuned', '--from', BUNDLED, '--minutes=0.03', '--batch=4', '--processes=1').seconds,
    ).toBeGreaterThanOrEqual(2);
    const scores = JSON.parse(zhaiyao(['eval', PAIRS, '--model', at('tuned'), '--json']));
    expect(scores.modelVersion).toMatch(/^tuned@/);
    expect(scores.model.rouge1.mean).toBeGreaterThan(40);
    cpSync(BUNDLED, at('copy'), { recursive: true });
    expect(() => train('copy', '--pairs=8')).toThrow(/holds a model and no checkpoint/);
  });

  it("takes steps with the paper's preset on an LCSTS PART file, and serves the result", () => {
    const docs = pairs.map(
      ({ text, summary }) =>
        `<doc id=1>\n<summary>\n${summary}\n</summary>\n<short_text>\n${text}\n</short_text>\n</doc>\n`,
    );
    writeFileSync(at('PART_I.txt'), docs.join(''));
    const report = zhaiyao([
      'train',
      at('PART_I.txt'),
      '--out',
      at('paper'),
      '--preset=paper',
      '--pairs=4',
      '--batch=2',
      '--processes=1',
    ]);
    expect(JSON.parse(report).steps).toBe(2);
    expect(JSON.parse(readFileSync(at('paper/config.json'), 'utf8')).shape).toMatchObject({
      width: 512,
      heads: 8,
      encoderLayers: 6,
      decoderLayers: 6,
    });
    expect(summaries(['--model', at('paper'), '--beam=2'])[0]).toMatchObject({
      method: 'lccn',
      model_version: expect.stringMatching(/^paper@/),
    });
  }, 300_000);

  it("trains a selector's head, which both engines then run alike", () => {
    cpSync(BUNDLED, at('own'), { recursive: true, filter: (path) => !path.endsWith('selector') });
    const report = train(
      'own/selector',
      '--preset=selector',
      '--bert',
      TINY_BERT,
      '--bert-layers=2',
      '--pairs=1200',
    );
    expect(report.validationLoss).toBeLessThan(0.62);
    const [onnx, tfjs] = ['onnx', 'tfjs'].map((engine) =>
      summaries(['--model', at('own'), '--selector=bert', '--engine', engine]),
    );
    expect(onnx[0].keywords).toHaveLength(10);
    // Not the lines: on ONNX Runtime the encoder multiplies in 8 bits, which can tip a free search.
    expect(tfjs.map(({ keywords }) => keywords)).toEqual(onnx.map(({ keywords }) => keywords));
  });

  it('makes a model that abridges from nothing, whose selectors give the lines that they were taught', () => {
    const selector = ['--bert', TINY_BERT, '--bert-layers=2', '--pairs=640', '--batch=8'];
    train('abridger', '--preset=abridger', '--pairs=16', '--batch=8', '--processes=1');
    train('abridger/small', '--preset=small-selector', ...selector);
    train('abridger/bert', '--preset=bert-selector', ...selector);
    for (const name of ['small', 'bert']) {
      const scores = JSON.parse(
        zhaiyao(['eval', PAIRS, '--model', at('abridger'), '--selector', name, '--json']),
      );
      expect(scores.modelVersion).toMatch(/^abridger@/);
      expect(scores.model.rouge1.mean).toBeGreaterThan(scores.lead30.rouge1.mean);
    }
  }, 300_000);

  it('fine-tunes the bundled selector on the rows of `summarize`', () => {
    writeFileSync(at('rows.jsonl'), zhaiyao(['summarize', SAMPLES]));
    const bundled = join(ROOT, 'models/lccn-abridge');
    cpSync(bundled, at('taught'), { recursive: true, filter: (path) => !/(small|bert)$/.test(path) });
    zhaiyao([
      'train',
      at('rows.jsonl'),
      '--preset=small-selector',
      '--from',
      join(bundled, 'small'),
      '--out',
      at('taught/small'),
      '--pairs=16',
      '--batch=4',
    ]);
    const [[taught], [before]] = [summaries(['--model', at('taught')]), summaries([])];
    expect(taught.summary).toContain('暴雨');
    expect(taught.model_version).not.toBe(before.model_version);
  });
});

describe('engines and devices', () => {
  it('tfjs gives the summaries of onnx', () => {
    expect(textsOf(summaries(['--engine=tfjs']))).toEqual(textsOf(summaries([])));
  });

  it("webgpu, on a software Vulkan driver, gives the CPU's summaries, and most of its BERT keywords", () => {
    const onBoth = (...args) => [summaries(args), summaries([...args, '--device=webgpu'], softwareVulkan())];
    const [cpu, gpu] = onBoth().map(textsOf);
    expect(gpu).toEqual(cpu);
    // A CPU runs BERT in 8 bits.
    const [rounded, exact] = onBoth('--selector=bert').map((rows) =>
      rows.flatMap(({ keywords }) => keywords),
    );
    expect(exact.filter((word) => rounded.includes(word)).length).toBeGreaterThan(0.9 * exact.length);
  }, 600_000);

  it.each([
    [['--device=webgpu'], /Vulkan driver/],
    [['--device=cuda'], /install an NVIDIA driver/],
    [['--device=cuda', '--engine=tfjs'], /Install an NVIDIA driver/],
  ])('%j without the device says what to install', (args, advice) => {
    const env = { ...process.env, VK_ICD_FILENAMES: at('none.json'), CUDA_VISIBLE_DEVICES: '-1' };
    const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, 'summarize', SAMPLES, ...args], {
      env,
      encoding: 'utf8',
    });
    expect([status, stdout]).toEqual([1, '']);
    expect(stderr).toMatch(advice);
  });
});
