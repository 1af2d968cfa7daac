import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { type Database, openDatabase, SearchRepository } from '#store';
import { median, rounded } from '../../apps/cli/src/bench/measures.js';
import { searchSchema } from '../../apps/console/src/search/schemas.js';
import { createCertificate } from '../cluster/certificate.js';
import { startPostgres } from '../cluster/postgres.js';
import { freePorts } from '../processes.js';
import { COMMON_WORD, HASHTAG, inventRows, NAMES } from './invent-rows.js';

const ROUNDS = 41;
const SEARCHES = [
  { name: 'newest_page', query: {}, hasTarget: true },
  { name: 'hashtag_page', query: { hashtag: HASHTAG }, hasTarget: true },
  { name: 'name_in_60_posts', query: { q: NAMES.rare }, hasTarget: true },
  { name: 'name_in_1_post_of_2000', query: { q: NAMES.occasional }, hasTarget: false },
  { name: 'common_word', query: { q: COMMON_WORD }, hasTarget: false },
];

interface Times {
  small_ms: number;
  large_ms: number;
  ratio: number;
}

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

/** Its ratio is the largest among the searches that have a target. */
export async function measureSearch(
  rows: number,
): Promise<{ rows: number[]; searches: Record<string, Times>; ratio: number }> {
  const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-search-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  chmodSync(folder, 0o711);
  const [port] = await freePorts(1);
  const postgres = await startPostgres(folder, port, createCertificate(folder), randomUUID());
  try {
    const databases = [await fill(postgres.url, rows), await fill(postgres.url, 10 * rows)];
    const searches: Record<string, Times> = {};
    for (const { name, query } of SEARCHES) {
      const [small, large] = await medianTimes(databases, query);
      searches[name] = { small_ms: small, large_ms: large, ratio: rounded(large / small) };
    }
    await Promise.all(databases.map((database) => database.close()));
    const ratios = SEARCHES.filter(({ hasTarget }) => hasTarget).map(({ name }) => searches[name].ratio);
    return { rows: [rows, 10 * rows], searches, ratio: Math.max(...ratios) };
  } finally {
    await postgres.server.stop('SIGQUIT');
  }
}
