import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { searchSchema } from '../../apps/console/src/search/schemas.js';
import { type Database, openDatabase, SearchRepository } from '#store';
import { createCertificate } from '../cluster/certificate.js';
import { startPostgres } from '../cluster/postgres.js';
import { freePorts } from '../processes.js';
import { COMMON_WORD, HASHTAG, inventRows, NAMES } from './invent-rows.js';

const ROUNDS = 41;
const TARGET_RATIO = 3;
const SEARCHES = [
  { name: 'the newest page', query: {}, hasTarget: true },
  { name: "a hashtag's page", query: { hashtag: HASHTAG }, hasTarget: true },
  { name: 'a rare name (60 posts)', query: { q: NAMES.rare }, hasTarget: true },
  { name: 'a name in 1 post of 2,000', query: { q: NAMES.occasional }, hasTarget: false },
  { name: 'a common word', query: { q: COMMON_WORD }, hasTarget: false },
];

const median = (values: number[]): number => values.sort((a, b) => a - b)[values.length >> 1];

async function fill(serverUrl: string, rows: number): Promise<Database> {
  console.error(`writing ${rows.toLocaleString('en')} rows`);
  const server = new pg.Pool({ connectionString: serverUrl });
  await server.query(`create database rows_${rows}`);
  await server.end();
  const database = await openDatabase({
    data: 'unused',
    databaseUrl: new URL(`rows_${rows}`, serverUrl).href,
  });
  await inventRows(database.dataSource, rows);
  return database;
}

/** The databases take turns, so that the machine's other work slows both alike. */
async function medianTimes(databases: Database[], query: object): Promise<number[]> {
  const search = searchSchema.parse(query);
  const times = databases.map((): number[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, { dataSource }] of databases.entries()) {
      const start = performance.now();
      const { items } = await new SearchRepository(dataSource).search(search);
      times[index].push(performance.now() - start);
      if (items.length === 0) throw new Error(`nothing found for ${JSON.stringify(query)}`);
    }
  }
  return times.map(median);
}

const rows = Number(process.argv[2] ?? 100_000);
const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-search-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
chmodSync(folder, 0o711);
const [port] = await freePorts(1);
const postgres = await startPostgres(folder, port, createCertificate(folder), randomUUID());
try {
  const databases = [await fill(postgres.url, rows), await fill(postgres.url, 10 * rows)];
  console.log(
    `| search | ${rows.toLocaleString('en')} rows | ${(10 * rows).toLocaleString('en')} rows | ratio |`,
  );
  for (const { name, query, hasTarget } of SEARCHES) {
    const [small, large] = await medianTimes(databases, query);
    console.log(
      `| ${name} | ${small.toFixed(1)} ms | ${large.toFixed(1)} ms | ${(large / small).toFixed(2)} |`,
    );
    if (hasTarget && large > TARGET_RATIO * small) process.exitCode = 1;
  }
  await Promise.all(databases.map((database) => database.close()));
} finally {
  await postgres.server.stop('SIGQUIT');
}
