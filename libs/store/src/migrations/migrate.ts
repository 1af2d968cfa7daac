import { type DataSource, type EntityManager, MigrationExecutor } from 'typeorm';
import { LIMIT_IDLE_TIME } from '../endpoint.js';

export const PRIVATE_SCHEMA = 'zhaiyao_private';
const MIGRATION_LOCK = 0x7a686169;
const INSUFFICIENT_PRIVILEGE = '42501';
const PRIVILEGES =
  'To create or upgrade its tables, the user needs USAGE and CREATE on the schema public, and CREATE on the ' +
  `database or else USAGE and CREATE on the schemas ${PRIVATE_SCHEMA} and (without Kafka) zhaiyao_log, made ` +
  'beforehand. It must own the tables and views that are already there.';

async function runPending(manager: EntityManager): Promise<void> {
  await manager.query(LIMIT_IDLE_TIME);
  await manager.query('select pg_advisory_xact_lock($1)', [MIGRATION_LOCK]);
  // Even with IF NOT EXISTS, CREATE SCHEMA needs its privilege.
  const found = await manager.query<unknown[]>('select from pg_namespace where nspname = $1', [
    PRIVATE_SCHEMA,
  ]);
  if (found.length === 0) await manager.query(`create schema ${PRIVATE_SCHEMA}`);
  await new MigrationExecutor(manager.dataSource, manager.queryRunner).executePendingMigrations();
}

/** Processes that start together take turns: the first migrates, and the others find nothing left to do. */
export async function migrate(dataSource: DataSource): Promise<void> {
  try {
    await dataSource.transaction(runPending);
  } catch (cause) {
    const { code, message } = cause as Error & { code?: string };
    throw code === INSUFFICIENT_PRIVILEGE ? new Error(`${message}. ${PRIVILEGES}`, { cause }) : cause;
  }
}
