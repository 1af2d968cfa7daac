import type { MigrationInterface, QueryRunner } from 'typeorm';

// No table here holds a post's words: they are read when they are sent, so a deleted post is gone from all.
const TABLES = `
-- What the monitor says of its channels. Their addresses and secrets stay with it.
create table zhaiyao_private.channels (
  name text primary key,
  kind text not null,
  listed boolean not null default true,            -- false once a monitor has started without it
  busy_until timestamptz not null default now(),   -- a sender's lease, then the pause that the service needs
  failures integer not null default 0,
  error text,
  sent_at timestamptz
);

create table zhaiyao_private.watches (
  id serial primary key,
  name text not null unique,
  query text not null,
  channels text[] not null,
  brief text,
  language text not null,
  created_at timestamptz not null default now(),
  next_brief_at timestamptz
);

create table zhaiyao_private.alerts (
  id uuid primary key,
  position bigserial,
  watch_id integer not null references zhaiyao_private.watches on delete cascade,
  story_id integer not null references zhaiyao_private.stories on delete cascade,
  reason text not null,
  posts integer not null,
  authors integer not null,
  tone text,
  denied boolean not null,
  gathering boolean not null default true,  -- it waits for others, and may still change
  raised_at timestamptz not null default now(),
  changed_at timestamptz not null default now()
);
create index alerts_watch on zhaiyao_private.alerts (watch_id, position);
create index alerts_story on zhaiyao_private.alerts (story_id, watch_id);
create index alerts_gathering on zhaiyao_private.alerts (watch_id) where gathering;

-- An alert quotes the first of its posts. The others stand by, in case that one is deleted.
create table zhaiyao_private.alert_posts (
  alert_id uuid references zhaiyao_private.alerts on delete cascade,
  source text collate "C",
  post_id text collate "C",
  rank integer not null,
  primary key (alert_id, source, post_id),
  foreign key (source, post_id) references zhaiyao_private.accepted_posts on update cascade on delete cascade
);
create index alert_posts_post on zhaiyao_private.alert_posts (source, post_id);

create function zhaiyao_private.drop_bare_alert() returns trigger language plpgsql as $$
begin
  delete from zhaiyao_private.alerts
  where id = old.alert_id and not exists (select from zhaiyao_private.alert_posts where alert_id = old.alert_id);
  return null;
end $$;
create trigger drop_bare_alert after delete on zhaiyao_private.alert_posts
  for each row execute function zhaiyao_private.drop_bare_alert();

create table zhaiyao_private.briefs (
  id uuid primary key default gen_random_uuid(),
  watch_id integer not null references zhaiyao_private.watches on delete cascade,
  from_time timestamptz not null,
  to_time timestamptz not null,
  unique (watch_id, to_time)
);

-- The outbox. A message's id is fixed before its first attempt.
create table zhaiyao_private.messages (
  id uuid primary key default gen_random_uuid(),
  watch_id integer not null references zhaiyao_private.watches on delete cascade,
  channel text not null,
  type text not null,                     -- alerts, brief or test
  brief_id uuid references zhaiyao_private.briefs on delete cascade,
  state text not null default 'waiting',  -- or sent, or failed
  attempts integer not null default 0,
  error text,
  created_at timestamptz not null default now(),
  due_at timestamptz not null default now()
);
create index messages_unsent on zhaiyao_private.messages (channel, state) where state <> 'sent';
create index messages_age on zhaiyao_private.messages (created_at);
create index messages_brief on zhaiyao_private.messages (brief_id) where brief_id is not null;

create table zhaiyao_private.deliveries (
  alert_id uuid references zhaiyao_private.alerts on delete cascade,
  channel text,
  message_id uuid references zhaiyao_private.messages on delete cascade,  -- null until it is put in a message
  primary key (alert_id, channel)
);
create index deliveries_message on zhaiyao_private.deliveries (message_id, channel);
`;

/** Adds watches, their alerts and briefs, and the outbox. */
export class Watches implements MigrationInterface {
  readonly name = 'Watches0000000000010';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLES);
  }

  async down(runner: QueryRunner): Promise<void> {
    const tables = ['deliveries', 'messages', 'briefs', 'alert_posts', 'alerts', 'watches', 'channels'];
    await runner.query(`
      drop table ${tables.map((table) => `zhaiyao_private.${table}`).join(', ')};
      drop function zhaiyao_private.drop_bare_alert`);
  }
}
