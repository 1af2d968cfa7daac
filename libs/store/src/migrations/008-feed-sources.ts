import type { MigrationInterface, QueryRunner } from 'typeorm';
import { moveFeeds } from '../move-feeds.js';

const UP = `
alter table zhaiyao_private.feeds
  add column source text,
  add column memory jsonb not null default '{"items": [], "refused": []}';  -- hashes of its recent items

create table zhaiyao_private.moved_sources (first_hash text primary key, source text not null);

create function zhaiyao_private.move_source(old_source text, old_hash text, new_source text, was_polled boolean)
returns void language plpgsql as $$
declare
  doubles text[];
  removed bigint;
  old_json text := to_json(old_source);
  new_json text := to_json(new_source);
begin
  if not was_polled and not exists (select from zhaiyao_private.accepted_posts where source = old_source) then
    return;
  end if;
  -- The locks of delete_posts, in its order.
  perform from zhaiyao_private.followers order by name for update;
  perform zhaiyao_private.lock_last_seq();
  insert into zhaiyao_private.moved_sources values (old_hash, new_source) on conflict do nothing;

  -- While a cluster is upgraded, a process of the first release may store a moved post again.
  doubles := array(
    select post_id from zhaiyao_private.accepted_posts post where source = old_source and (
      exists (select from zhaiyao_private.accepted_posts where (source, post_id) = (new_source, post.post_id)) or
      exists (select from zhaiyao_private.deletions where key_hash = zhaiyao_private.key_hash(new_source, post.post_id))));
  with gone as (delete from zhaiyao_private.summaries where source = old_source and post_id = any (doubles) returning post_id)
    select count(distinct post_id) into removed from gone;
  delete from zhaiyao_private.accepted_posts where source = old_source and post_id = any (doubles);
  delete from zhaiyao_private.dead_letters letter where source = old_source and (post_id = any (doubles) or exists (
    select from zhaiyao_private.dead_letters where id <> letter.id and identity = replace(letter.identity, old_json, new_json)));
  perform zhaiyao_private.add_to_counter('stored_posts', -removed);
  perform zhaiyao_private.add_to_counter('accepted_posts', -cardinality(doubles));

  update zhaiyao_private.accepted_posts set source = new_source where source = old_source;
  update zhaiyao_private.summaries set source = new_source where source = old_source;
  update zhaiyao_private.dead_letters
    set source = new_source, identity = replace(identity, old_json, new_json), payload = replace(payload, old_json, new_json),
      reason = replace(reason, old_source, new_source),
      retry_message = convert_to(replace(convert_from(retry_message, 'UTF8'), old_json, new_json), 'UTF8')
    where source = old_source;
end $$;

-- A feed that has not changed may hold posts whose deletion is undone.
create function zhaiyao_private.reread_feeds() returns trigger language plpgsql as $$
begin
  update zhaiyao_private.feeds set etag = null, last_modified = null
    where url in (
      select url from zhaiyao_private.feeds
      where zhaiyao_private.key_hash(source, '') in (select source_hash from changed where lifted) order by url for update);
  return null;
end $$;

create trigger reread_feeds after update on zhaiyao_private.deletions referencing new table as changed
  for each statement execute function zhaiyao_private.reread_feeds();
`;

/** Takes feeds' addresses out of every table, and lets the poller remember items. */
export class FeedSources implements MigrationInterface {
  readonly name = 'FeedSources0000000000008';

  async up(runner: QueryRunner): Promise<void> {
    await runner.query(UP);
    await moveFeeds(runner);
  }

  down(): Promise<void> {
    return Promise.reject(new Error("the feeds' addresses are gone: restore a backup"));
  }
}
