import { DataSource, MigrationExecutor, type MigrationInterface } from 'typeorm';
import { type Endpoint, hostEmbedded } from '#embedded-db';
import { DeadLetterEntity } from './entities/dead-letter.entity.js';
import { FeedEntity } from './entities/feed.entity.js';
import { ReplayEntity } from './entities/replay.entity.js';
import { serverEndpoint } from './endpoint.js';
import { InitialSchema } from './migrations/001-initial.js';
import { Titles } from './migrations/002-titles.js';
import type { StoreSettings } from './settings.js';

const PRIVATE_SCHEMA = 'zhaiyao_private';
const MIGRATION_LOCK = 0x7a686169;

export type Migration = new () => MigrationInterface;

export interface Database {
  dataSource: DataSource;
  close(): Promise<void>;
}

export interface DatabaseOptions {
  /** Migrations beyond the store's own, such as the embedded log's. */
  migrations?: Migration[];
  warn?: (message: string) => void;
}

/** Opens the database for writing and brings its schema up to date. A data folder is held until `close`. */
export async function openDatabase(
  settings: StoreSettings,
  options: DatabaseOptions = {},
): Promise<Database> {
  const { migrations = [], warn = console.error } = options;
  const endpoint: Endpoint = settings.databaseUrl
    ? serverEndpoint(settings.databaseUrl)
    : await hostEmbedded(settings.data, warn);
  const dataSource = new DataSource({
    type: 'postgres',
    schema: PRIVATE_SCHEMA,
    entities: [DeadLetterEntity, FeedEntity, ReplayEntity],
    migrations: [InitialSchema, Titles, ...migrations],
    installExtensions: false,
    extra: endpoint.config,
    poolErrorHandler: (error: Error) => warn(`lost a database connection: ${error.message}`),
  });
  const close = async (): Promise<void> => {
    if (dataSource.isInitialized) await dataSource.destroy();
    await endpoint.close();
  };
  try {
    await dataSource.initialize();
    await migrate(dataSource);
  } catch (error) {
    await close();
    throw error;
  }
  return { dataSource, close };
}

/** Processes that start together take turns: the first migrates, and the others find nothing left to do. */
function migrate(dataSource: DataSource): Promise<void> {
  return dataSource.transaction(async (manager) => {
    await manager.query('select pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
    await manager.query(`create schema if not exists ${PRIVATE_SCHEMA}`);
    await new MigrationExecutor(dataSource, manager.queryRunner).executePendingMigrations();
  });
}
