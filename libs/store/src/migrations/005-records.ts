import type { MigrationInterface, QueryRunner } from 'typeorm';
import { FUNCTIONS } from './005-functions.js';
import { TABLES } from './005-tables.js';
import { VIEWS } from './005-views.js';
import { LOCK_SUMMARY_VIEWS } from './views.js';

/** Lets posts be revised and deleted, and indexes the views' columns. */
export class Records implements MigrationInterface {
  readonly name = 'Records0000000000005';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query([LOCK_SUMMARY_VIEWS, TABLES, FUNCTIONS, VIEWS].join('\n'));
  }

  down(): Promise<void> {
    return Promise.reject(new Error('a view cannot lose columns and keep its grants: restore a backup'));
  }
}
