import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DataSource } from 'typeorm';
import { SearchRepository } from '#store';
import { median, rounded } from '../../apps/cli/src/bench/measures.js';
import { searchSchema } from '../../apps/console/src/search/schemas.js';
import { createCertificate } from '../cluster/certificate.js';
import { startPostgres } from '../cluster/postgres.js';
import { freePorts } from '../processes.js';
import { COMMON_WORD, HASHTAG, NAMES } from './invent-rows.js';
import { type InventedDatabase, withInventedDatabase } from './invented-database.js';
import { indexedRecipes } from './recipes.js';

const ROUNDS = 21;
const RECIPE_TARGET = 2;
const SEARCHES = [
  { name: 'newest_page', query: {}, target: 3 },
  { name: 'hashtag_page', query: { hashtag: HASHTAG }, target: 3 },
  { name: 'name_in_60_posts', query: { q: NAMES.rare }, target: 3 },
  { name: 'name_in_1_post_of_2000', query: { q: NAMES.occasional } },
  { name: 'common_word', query: { q: COMMON_WORD } },
];

interface Comparison {
  /** The rows of each answer. */
  answers: string;
  small_ms: number;
  large_ms: number;
  ratio: number;
  target?: number;
}

export interface SearchFigures {
  searches: Record<string, Comparison>;
  recipes: Record<string, Comparison>;
  /** In the larger database. */
  migration_seconds: Record<string, number>;
}

/** The databases take turns, so that the machine's other work slows both alike. */
async function compare(
  databases: InventedDatabase[],
  name: string,
  ask: (dataSource: DataSource) => Promise<unknown[]>,
): Promise<Comparison> {
  const times = databases.map((): number[] => []);
  const answers: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, { dataSource }] of databases.entries()) {
      const start = performance.now();
      answers[index] = (await ask(dataSource)).length;
      times[index].push(performance.now() - start);
      if (answers[index] === 0) throw new Error(`nothing found for ${name}`);
    }
  }
  const [small, large] = times.map(median);
  return { answers: answers.join(), small_ms: small, large_ms: large, ratio: rounded(large / small) };
}

async function measure(databases: InventedDatabase[]): Promise<SearchFigures> {
  const figures: SearchFigures = {
    searches: {},
    recipes: {},
    migration_seconds: databases[1].migrationSeconds,
  };
  for (const { name, query, target } of SEARCHES) {
    const search = searchSchema.parse(query);
    const comparison = await compare(
      databases,
      name,
      async (dataSource) => (await new SearchRepository(dataSource).search(search)).items,
    );
    figures.searches[name] = { ...comparison, ...(target && { target }) };
  }
  for (const [title, sql] of indexedRecipes()) {
    const comparison = await compare(databases, title, (dataSource) => dataSource.query(sql));
    figures.recipes[title] = { ...comparison, target: RECIPE_TARGET };
  }
  return figures;
}

/** Compares a database of these rows with one of ten times as many, on the given server or on its own. */
export async function measureSearch(rows: number, serverUrl?: string): Promise<SearchFigures> {
  if (serverUrl) {
    console.error(`writing and upgrading ${(11 * rows).toLocaleString('en')} rows`);
    return withInventedDatabase(serverUrl, rows, (small) =>
      withInventedDatabase(serverUrl, 10 * rows, (large) => measure([small, large])),
    );
  }
  const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-search-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  chmodSync(folder, 0o711);
  const [port] = await freePorts(1);
  const postgres = await startPostgres(folder, port, createCertificate(folder), randomUUID());
  return measureSearch(rows, postgres.url).finally(() => postgres.server.stop('SIGQUIT'));
}
