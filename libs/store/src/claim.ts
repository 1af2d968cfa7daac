import type { DataSource } from 'typeorm';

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
