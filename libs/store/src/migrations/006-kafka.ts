import type { MigrationInterface, QueryRunner } from 'typeorm';

const LEDGER = `
create table zhaiyao_private.kafka_partitions (
  topic text,
  partition integer,
  accounted bigint,  -- each message below this offset has been read, or counted as lost
  lost bigint not null default 0,
  recovered bigint not null default 0,  -- what "lost" was when the posts in flight were last sent again
  stored bigint,     -- this database has the results of the messages below this offset
  primary key (topic, partition)
);

-- All that reached the topic before this time is stored. A backup thus says where its replay must begin.
create table zhaiyao_private.kafka_settled (topic text primary key, settled_at timestamptz not null);

create table zhaiyao_private.kafka_gaps (
  topic text not null,
  settled_at timestamptz not null,
  noticed_at timestamptz not null default now()
);
`;

const DEAD_LETTERS = `
-- Changes nothing, and locks the view before its table, as a reader does.
alter view public.dead_letters alter column id drop default;

alter table zhaiyao_private.dead_letters add column topic text, add column partition integer, add column "offset" bigint;

update zhaiyao_private.dead_letters
  set (topic, partition, "offset") =
    (split_part(identity, ' ', 2), split_part(identity, ' ', 3)::integer, split_part(identity, ' ', 4)::bigint)
  where identity like 'message %';

create or replace view public.dead_letters as
  select id, stage, reason, payload, time, source, post_id, topic, partition, "offset" from zhaiyao_private.dead_letters;
comment on column public.dead_letters.topic is 'The topic of the message that failed, without KAFKA_PREFIX; null if there was none.';
comment on column public.dead_letters.partition is 'Its partition.';
comment on column public.dead_letters."offset" is 'Its offset. SQL reserves this word, so put it in double quotes.';
`;

/** What Kafka has lost or the database has, and where a dead letter's message lies. */
export class Kafka implements MigrationInterface {
  readonly name = 'Kafka0000000000006';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(LEDGER + DEAD_LETTERS);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('a view cannot lose columns: restore a backup instead'));
  }
}
