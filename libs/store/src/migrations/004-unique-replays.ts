import type { MigrationInterface, QueryRunner } from 'typeorm';

/** Of replays that were started twice, one stays: a running one if there is any, and then the oldest. */
const UP = `
lock table zhaiyao_private.replays in exclusive mode;

update zhaiyao_private.replays set state = 'cancelled'
  where state in ('running', 'paused', 'failed') and id not in (
    select distinct on (request) id from zhaiyao_private.replays where state in ('running', 'paused', 'failed')
    order by request, state <> 'running', id);

-- A request can be longer than an index entry. jsonb writes its keys in one order.
create unique index replays_unfinished on zhaiyao_private.replays (md5(request::text))
  where state in ('running', 'paused', 'failed');
`;

/** Allows one unfinished replay for each request. */
export class UniqueReplays implements MigrationInterface {
  readonly name = 'UniqueReplays0000000000004';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(UP);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop index zhaiyao_private.replays_unfinished');
  }
}
