import type { MigrationInterface, QueryRunner } from 'typeorm';
import { FUNCTIONS } from './001-functions.js';
import { TABLES } from './001-tables.js';
import { VIEWS } from './001-views.js';

export class InitialSchema implements MigrationInterface {
  /** TypeORM orders migrations by the last 13 digits of their names. */
  readonly name = 'InitialSchema0000000000001';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLES + FUNCTIONS + VIEWS);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop schema zhaiyao_private cascade');
  }
}
