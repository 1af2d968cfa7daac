import type { QueryRunner } from 'typeorm';
import { EmbeddedLog1700000000000 } from './log-migration.js';

/** The released migration, less its CREATE SCHEMA where an administrator has made the schema beforehand. */
export class EmbeddedLogSchema extends EmbeddedLog1700000000000 {
  override async up(runner: Pick<QueryRunner, 'query'>): Promise<void> {
    const found = (await runner.query(`select from pg_namespace where nspname = 'zhaiyao_log'`)) as unknown[];
    const query = (sql: string): Promise<unknown> =>
      found.length > 0 && sql.startsWith('CREATE SCHEMA') ? Promise.resolve() : runner.query(sql);
    await super.up({ query } as Pick<QueryRunner, 'query'>);
  }
}
