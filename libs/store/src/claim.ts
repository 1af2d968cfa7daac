import type { DataSource } from 'typeorm';
import { LIMIT_IDLE_TIME } from './endpoint.js';

const LOG_LOCK = 0x7a6c6f67;

/**
 * Claims the database's log until the data source closes, unless another process has. The lock is that of an
 * open transaction, which a pooler keeps on one connection. It holds no snapshot, so vacuum is not held up.
 */
export async function claimLog(dataSource: DataSource): Promise<boolean> {
  const heldUntilClose = dataSource.createQueryRunner();
  await heldUntilClose.startTransaction('READ COMMITTED');
  await heldUntilClose.query('set local idle_in_transaction_session_timeout = 0');
  // With a parameter, the statement's portal would keep its snapshot.
  const [{ claimed }] = (await heldUntilClose.query(
    `select pg_try_advisory_xact_lock(${LOG_LOCK}) as claimed`,
  )) as [{ claimed: boolean }];
  return claimed;
}

/** Runs work in a transaction that has claimed the log. Gives undefined while another process has. */
export function withLog<Result>(
  dataSource: DataSource,
  work: (query: (sql: string, parameters?: unknown[]) => Promise<unknown>) => Promise<Result>,
): Promise<Result | undefined> {
  return dataSource.transaction(async (manager) => {
    await manager.query(LIMIT_IDLE_TIME);
    const [{ claimed }] = await manager.query<[{ claimed: boolean }]>(
      `select pg_try_advisory_xact_lock(${LOG_LOCK}) as claimed`,
    );
    return claimed ? work((sql, parameters) => manager.query(sql, parameters)) : undefined;
  });
}
