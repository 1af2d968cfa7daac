import { Command } from 'commander';
import { z } from 'zod';
import { defineCommand, switchSetting } from '#platform/settings';
import { printReport } from '../../apps/cli/src/bench/report.js';
import { addBenchCommand } from '../../apps/cli/src/commands/bench.js';
import { runTool } from '../processes.js';
import { measureBacklog } from './backlog.js';
import { measureReplay } from './replay.js';
import { measureSearch } from './search.js';

const json = switchSetting('print JSON');
const embedded = switchSetting(
  'measure one embedded server, in place of a process for each stage on a local cluster',
);
const count = (fallback: number, description: string): z.ZodType<number> =>
  z.coerce.number().int().min(100).default(fallback).meta({ value: 'n', description });

/** Fails the command when the ratio misses its target. */
function report(figures: { ratio: number }, target: number, asJson: boolean): void {
  printReport({ ...figures, target }, asJson);
  if (!(figures.ratio <= target)) process.exitCode = 1;
}

// `zhaiyao bench`, and the measurements that need the checkout's local Kafka and PostgreSQL.
const program = new Command('npm run bench --');
addBenchCommand(program, 'speed');
defineCommand(program, {
  usage: 'replay',
  description: 'live p95 latency at a fifth of capacity during a replay, over that without one',
  settings: { posts: count(10_000, 'posts to replay'), embedded, json },
  run: async (settings) => report(await measureReplay(settings), 3, settings.json),
});
defineCommand(program, {
  usage: 'backlog',
  description: "the apps' peak memory while they drain a backlog, over that for a tenth of it",
  settings: { posts: count(50_000, 'posts in the backlog'), embedded, json },
  run: async (settings) => report(await measureBacklog(settings), 1.2, settings.json),
});
defineCommand(program, {
  usage: 'search',
  description: "a search's time in ten times the rows, over that in these",
  settings: { rows: count(100_000, 'rows in the smaller database'), json },
  run: async (settings) => report(await measureSearch(settings.rows), 3, settings.json),
});

await runTool(async () => void (await program.parseAsync()));
