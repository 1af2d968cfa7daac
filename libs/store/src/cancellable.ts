import type { DataSource } from 'typeorm';

export type Read = <Rows>(sql: string, parameters?: unknown[]) => Promise<Rows>;

/** Runs queries, but none whose signal has aborted by the time that a connection is free for it. */
export function cancellable(dataSource: DataSource, signal: AbortSignal | undefined): Read {
  return async <Rows>(sql: string, parameters?: unknown[]) => {
    const runner = dataSource.createQueryRunner();
    try {
      await runner.connect();
      signal?.throwIfAborted();
      return await runner.manager.query<Rows>(sql, parameters);
    } finally {
      await runner.release();
    }
  };
}
