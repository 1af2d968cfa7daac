import type { MigrationInterface, QueryRunner } from 'typeorm';
import { COUNTS } from './012-counts.js';
import { FIRST_ROWS } from './012-first-rows.js';
import { SEARCH_INDEX } from './012-search-index.js';
import { LOCK_SUMMARY_VIEWS } from './views.js';

/** Keeps searches and the chart from slowing as rows are added, and lets writers work side by side. */
export class Growth implements MigrationInterface {
  readonly name = 'Growth0000000000012';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query([LOCK_SUMMARY_VIEWS, SEARCH_INDEX, COUNTS, FIRST_ROWS].join('\n'));
  }

  down(): Promise<void> {
    return Promise.reject(new Error('the earlier migrations cannot be undone either: restore a backup'));
  }
}
