import type { DataSource } from 'typeorm';
import { median, rounded } from '../../apps/cli/src/bench/measures.js';
import { type InventedDatabase, withInventedDatabase } from './invented-database.js';
import { READS } from './reads.js';
import { indexedRecipes } from './recipes.js';

const ROUNDS = 21;
const TARGET = 2;

interface Comparison {
  /** The size of each answer. One that is truncated has a + after it. */
  answers: string;
  small_ms: number;
  large_ms: number;
  ratio: number;
  target: number;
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
  ask: (dataSource: DataSource) => Promise<string>,
): Promise<Comparison> {
  const times = databases.map((): number[] => []);
  const answers: string[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, { dataSource }] of databases.entries()) {
      const start = performance.now();
      answers[index] = await ask(dataSource);
      times[index].push(performance.now() - start);
    }
  }
  const [small, large] = times.map(median);
  return {
    answers: answers.join(),
    small_ms: small,
    large_ms: large,
    ratio: rounded(large / small),
    target: TARGET,
  };
}

async function measure(databases: InventedDatabase[]): Promise<SearchFigures> {
  const figures: SearchFigures = {
    searches: {},
    recipes: {},
    migration_seconds: databases[1].migrationSeconds,
  };
  for (const [name, ask] of READS) figures.searches[name] = await compare(databases, ask);
  for (const [title, sql] of indexedRecipes()) {
    figures.recipes[title] = await compare(databases, async (dataSource) => {
      const rows = await dataSource.query<unknown[]>(sql);
      if (rows.length === 0) throw new Error(`nothing found for ${title}`);
      return String(rows.length);
    });
  }
  return figures;
}

/** Compares a database of these rows with one of ten times as many. */
export function measureSearch(rows: number, serverUrl: string): Promise<SearchFigures> {
  console.error(`writing and upgrading ${(11 * rows).toLocaleString('en')} rows`);
  return withInventedDatabase(serverUrl, rows, (small) =>
    withInventedDatabase(serverUrl, 10 * rows, (large) => measure([small, large])),
  );
}
