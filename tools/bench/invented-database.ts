import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { DataSource } from 'typeorm';
import type { Migration } from '#store';
import { rounded } from '../../apps/cli/src/bench/measures.js';
import { MIGRATIONS } from '../../libs/store/src/migrations/index.js';
import { migrate, PRIVATE_SCHEMA } from '../../libs/store/src/migrations/migrate.js';
import { inventRecords, inventRows } from './invent-rows.js';

export interface InventedDatabase {
  dataSource: DataSource;
  /** By the name of each migration after the first release's. */
  migrationSeconds: Record<string, number>;
}

async function using<Result>(
  url: string,
  migrations: Migration[],
  work: (dataSource: DataSource) => Promise<Result>,
): Promise<Result> {
  const dataSource = await new DataSource({
    type: 'postgres',
    url,
    schema: PRIVATE_SCHEMA,
    migrations,
    installExtensions: false,
  }).initialize();
  return work(dataSource).finally(() => dataSource.destroy());
}

/** Makes a database, and drops it after `work`. */
export async function withDatabase<Result>(
  serverUrl: string,
  work: (url: string) => Promise<Result>,
): Promise<Result> {
  const name = `invented_${randomUUID().slice(0, 8)}`;
  const server = new pg.Pool({ connectionString: serverUrl });
  await server.query(`create database ${name}`);
  try {
    return await work(Object.assign(new URL(serverUrl), { pathname: name }).href);
  } finally {
    await server.query(`drop database ${name} with (force)`).finally(() => server.end());
  }
}

/** Fills a new database as the first release would have, upgrades it, and drops it after `work`. */
export function withInventedDatabase<Result>(
  serverUrl: string,
  rows: number,
  work: (database: InventedDatabase) => Promise<Result>,
): Promise<Result> {
  return withDatabase(serverUrl, async (url) => {
    const migrationSeconds: Record<string, number> = {};
    for (const [index, migration] of MIGRATIONS.entries()) {
      await using(url, MIGRATIONS.slice(0, index + 1), async (dataSource) => {
        const start = performance.now();
        await migrate(dataSource);
        if (index === 0) await inventRows(dataSource, rows);
        else migrationSeconds[migration.name] = rounded((performance.now() - start) / 1000);
      });
    }
    return using(url, [], async (dataSource) => {
      await inventRecords(dataSource);
      return work({ dataSource, migrationSeconds });
    });
  });
}
