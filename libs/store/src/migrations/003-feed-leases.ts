import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Lets several ingest processes share their feeds. */
export class FeedLeases implements MigrationInterface {
  readonly name = 'FeedLeases0000000000003';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      alter table zhaiyao_private.feeds
        add column leased_by text,
        add column leased_until timestamptz not null default now(),
        add column unlisted boolean not null default false  -- an ingest without it has started since its last lease`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('alter table zhaiyao_private.feeds drop leased_by, drop leased_until, drop unlisted');
  }
}
