import { expect, it } from 'vitest';
import { faultRun } from './fault-run.js';

it('loses no post while every part of a cluster fails in turn', { timeout: 600_000 }, async () => {
  const report = await faultRun(800, console.log, { ZHAIYAO_BEAM: '1', ZHAIYAO_WORKERS: '1' });
  expect(report).toEqual({
    posts: 789,
    revisions: 88,
    deletions: 41,
    deadLetters: 99,
    alerts: 9,
    violations: [],
    violationsWithoutOneRow: ['lost: post-0', 'only on the topic: default/post-0'],
  });
});
