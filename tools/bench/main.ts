import { Command } from 'commander';
import { z } from 'zod';
import { defineCommand, switchSetting } from '#platform/settings';
import { printReport } from '../../apps/cli/src/bench/report.js';
import { addBenchCommand } from '../../apps/cli/src/commands/bench.js';
import { runTool } from '../processes.js';
import { measureBacklog } from './backlog.js';
import { measureReplay } from './replay.js';
import { measureSearch } from './search.js';
import { withPostgres } from './with-postgres.js';
import { measureWriters } from './writers.js';

const json = switchSetting('print JSON');
const embedded = switchSetting(
  'measure one embedded server, in place of a process for each stage on a local cluster',
);
const server = z.string().optional().meta({
  value: 'url',
  description: 'a PostgreSQL server on which to make and drop databases, in place of a new one',
});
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
  description:
    'the time of searches and of the SQL recipes in ten times the rows, over that in these; and of the migrations',
  settings: {
    rows: count(100_000, 'rows in the smaller database'),
    server,
    json,
  },
  async run({ rows, server, json }) {
    const { searches, recipes, migration_seconds } = await withPostgres(server, (url) =>
      measureSearch(rows, url),
    );
    printReport({ rows: [rows, 10 * rows], searches, recipes, migration_seconds }, json);
    const comparisons = [...Object.values(searches), ...Object.values(recipes)];
    if (comparisons.some(({ ratio, target }) => !(ratio <= target))) process.exitCode = 1;
  },
});
defineCommand(program, {
  usage: 'writers <file>',
  description:
    "the store's rate with 1, 4 and 16 writers of a file's texts, and the ceiling that its lock sets",
  settings: { posts: count(10_000, 'posts for each number of writers'), server, json },
  async run({ posts, server, json }, [file]) {
    printReport(await withPostgres(server, (url) => measureWriters(file, posts, url)), json);
  },
});

await runTool(async () => void (await program.parseAsync()));
