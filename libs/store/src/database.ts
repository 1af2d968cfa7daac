import { DataSource, type MigrationInterface } from 'typeorm';
import { type Endpoint, hostEmbedded } from '#embedded-db';
import { DeadLetterEntity } from './entities/dead-letter.entity.js';
import { FeedEntity } from './entities/feed.entity.js';
import { ReplayEntity } from './entities/replay.entity.js';
import { serverEndpoint } from './endpoint.js';
import { MIGRATIONS } from './migrations/index.js';
import { migrate, PRIVATE_SCHEMA } from './migrations/migrate.js';
import type { StoreSettings } from './settings.js';

export type Migration = new () => MigrationInterface;

/** An open database. Outside the store, queries of its tables go through the repositories. */
export class Database {
  constructor(
    readonly dataSource: DataSource,
    readonly close: () => Promise<void>,
    /** Resolves once every commit so far is on the disk. Await it before telling the outside that one is safe. */
    readonly sync: () => Promise<void> = () => Promise.resolve(),
  ) {}

  /** For the probes, and for the embedded log's own tables. */
  query(sql: string, parameters?: unknown[]): Promise<unknown> {
    return this.dataSource.query(sql, parameters);
  }
}

export interface DatabaseOptions {
  /** Migrations beyond the store's own, such as the embedded log's. */
  migrations?: Migration[];
  warn?: (message: string) => void;
  /** Makes each commit of the embedded database wait for the disk, as a server's does, without a call of `sync`. */
  syncEveryCommit?: boolean;
}

/** Opens the database for writing and brings its schema up to date. A data folder is held until `close`. */
export async function openDatabase(
  settings: StoreSettings,
  options: DatabaseOptions = {},
): Promise<Database> {
  const { migrations = [], warn = console.error, syncEveryCommit = false } = options;
  const endpoint: Endpoint = settings.databaseUrl
    ? serverEndpoint(settings.databaseUrl)
    : await hostEmbedded(settings.data, warn, { syncEveryCommit });
  const dataSource = new DataSource({
    type: 'postgres',
    schema: PRIVATE_SCHEMA,
    entities: [DeadLetterEntity, FeedEntity, ReplayEntity],
    migrations: [...MIGRATIONS, ...migrations],
    installExtensions: false,
    // The default logger prints a failed migration on stdout, though its error is thrown too.
    logger: 'debug',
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
  return new Database(dataSource, close, endpoint.sync);
}
