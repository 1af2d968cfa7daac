// Whoever changes a post that exists first calls lock_last_seq(), and holds the lock until the commit. So no reader sees a row
// before all rows with a lower seq. With enable_seqscan off, a plan from when a table was small cannot go on scanning it.

export const WRITERS_LOCK = 0x7a687700;

const HELPERS = `
drop function zhaiyao_private.record_accepted;

create function zhaiyao_private.key_hash(source text, post_id text) returns text language sql stable
  return encode(sha256(convert_to(source || chr(10) || post_id, 'UTF8')), 'hex');

-- The last seq that a writer of first rows has reserved: see store_first_rows.
create sequence zhaiyao_private.reserved_seq minvalue 0;

-- A sequence can only be scanned. Under a caller's enable_seqscan = off that looks dear enough to compile, at every call.
create function zhaiyao_private.lock_last_seq() returns bigint language plpgsql set jit = off as $$
declare
  last_seq bigint;
begin
  perform pg_advisory_xact_lock(${WRITERS_LOCK}, 0);
  select value into last_seq from zhaiyao_private.counters where name = 'last_seq' for update;
  -- No other writer is at work now, so what is still reserved is that of one that failed.
  perform setval('zhaiyao_private.reserved_seq', last_seq) from zhaiyao_private.reserved_seq where last_value > last_seq;
  return last_seq;
end $$;

create function zhaiyao_private.add_to_counter(counter text, amount bigint) returns void language plpgsql as $$
begin
  if amount <> 0 then
    update zhaiyao_private.counters set value = value + amount where name = counter;
  end if;
end $$;

create function zhaiyao_private.index_hashtags() returns trigger language plpgsql set enable_seqscan = off as $$
begin
  if old.newest then
    delete from zhaiyao_private.hashtags
      where hashtag = any (old.hashtags) and timeline_at = old.timeline_at and seq = old.seq;
  end if;
  if new.newest then
    insert into zhaiyao_private.hashtags select distinct hashtag, new.timeline_at, new.seq from unnest(new.hashtags) hashtag;
  end if;
  return null;
end $$;

create trigger index_added after insert on zhaiyao_private.summaries
  for each row when (new.hashtags <> '{}') execute function zhaiyao_private.index_hashtags();
create trigger index_changed after delete or update of seq, newest, timeline_at on zhaiyao_private.summaries
  for each row when (old.hashtags <> '{}') execute function zhaiyao_private.index_hashtags();

-- A row with the author, address, date and reach of its post's history.
create function zhaiyao_private.with_facts(given zhaiyao_private.summaries, facts jsonb)
returns zhaiyao_private.summaries language plpgsql as $$
begin
  given.author := facts ->> 'author';
  given.url := facts ->> 'url';
  given.posted_at := facts ->> 'created_at';
  given.reposts := facts ->> 'reposts';
  given.comments := facts ->> 'comments';
  given.likes := facts ->> 'likes';
  given.extra := facts -> 'extra';
  return given;
end $$;

-- A new row, with all that its post's history knows.
create function zhaiyao_private.with_history(fresh zhaiyao_private.summaries, history jsonb, accepted_at timestamptz)
returns zhaiyao_private.summaries language plpgsql as $$
begin
  if history is not null then
    fresh := zhaiyao_private.with_facts(fresh, history -> 'facts');
    fresh.accepted_at := greatest(accepted_at, to_timestamp((history -> 'present' ->> 'firstAt')::float8 / 1000));
    fresh.from_file := history -> 'facts' ? 'from_file';
  end if;
  return fresh;
end $$;
`;

const SAVE_HISTORIES = `
-- Saves each history that nobody has changed since it was read at its version, and returns whether that was all.
create function zhaiyao_private.save_histories(batch json, any_known boolean) returns boolean
language plpgsql set enable_seqscan = off as $$
declare
  post record;
  stored zhaiyao_private.summaries;
  fresh zhaiyao_private.summaries;
  first_seq bigint;
  last_seq bigint;
  added integer := 0;
  saved_all boolean := true;
begin
  if any_known then
    first_seq := zhaiyao_private.lock_last_seq();
    last_seq := first_seq;
  end if;

  -- In one order everywhere, so that two writers cannot deadlock.
  for post in select * from json_to_recordset(batch)
    as (source text, post_id text, version integer, text text, history jsonb, earlier jsonb)
    order by source collate "C", post_id collate "C"
  loop
    if post.version is null then
      insert into zhaiyao_private.accepted_posts (source, post_id, text, history, version)
        values (post.source, post.post_id, post.text, post.history, 1)
        on conflict do nothing;
      if not found then
        saved_all := false;
        continue;
      end if;
      -- Since it was read, another process may have accepted it, and a third deleted it.
      if exists (select from zhaiyao_private.deletions
                 where key_hash = zhaiyao_private.key_hash(post.source, post.post_id) and not lifted) then
        delete from zhaiyao_private.accepted_posts where (source, post_id) = (post.source, post.post_id);
        saved_all := false;
        continue;
      end if;
      added := added + 1;
    else
      -- The failure of an earlier text is over.
      delete from zhaiyao_private.dead_letters letter using zhaiyao_private.accepted_posts known
        where letter.identity = 'post ' || json_build_array(post.source, post.post_id)
          and (known.source, known.post_id, known.version) = (post.source, post.post_id, post.version) and known.text <> post.text;
      update zhaiyao_private.accepted_posts set text = post.text, history = post.history, version = version + 1
        where (source, post_id, version) = (post.source, post.post_id, post.version);
      if not found then
        saved_all := false;
        continue;
      end if;
      delete from zhaiyao_private.revisions where (source, post_id, md5(text)) = (post.source, post.post_id, md5(post.text));

      for stored in select * from zhaiyao_private.summaries where (source, post_id) = (post.source, post.post_id) order by seq loop
        fresh := zhaiyao_private.with_facts(stored, post.history -> 'facts');
        continue when fresh is not distinct from stored;
        last_seq := last_seq + 1;
        update zhaiyao_private.summaries
          set (seq, timeline_at, author, url, posted_at, reposts, comments, likes, extra) =
            (last_seq, coalesce(fresh.posted_at, timeline_at), fresh.author, fresh.url, fresh.posted_at,
             fresh.reposts, fresh.comments, fresh.likes, fresh.extra)
          where seq = stored.seq;
      end loop;
    end if;

    continue when post.earlier = '[]';
    insert into zhaiyao_private.revisions (source, post_id, text, summary, accepted_at, marks)
      select post.source, post.post_id, known ->> 'text',
        (select summary from zhaiyao_private.summaries
         where (source, post_id, text) = (post.source, post.post_id, known ->> 'text') and newest),
        to_timestamp((known ->> 'firstAt')::float8 / 1000), known - 'text'
      from jsonb_array_elements(post.earlier) known
      on conflict (source, post_id, md5(text)) do update set (accepted_at, marks) = (excluded.accepted_at, excluded.marks);
  end loop;

  perform zhaiyao_private.add_to_counter('last_seq', last_seq - first_seq);
  perform zhaiyao_private.add_to_counter('accepted_posts', added);
  return saved_all;
end $$;
`;

const STORE_SUMMARIES = `
-- Stores a batch in one round trip, and returns how many of its rows were new. A row that is not "newest" is a
-- trial's. One with no summary stands for the row that its post already has by that model.
create or replace function zhaiyao_private.store_summaries(batch json) returns integer
language plpgsql set enable_seqscan = off as $$
declare
  fresh zhaiyao_private.summaries;
  shown record;
  post record;
  same_seq bigint;
  last_seq bigint;
  added_rows integer := 0;
  first_rows integer := 0;
  unknown_posts integer := 0;
  is_added boolean;
  is_changed boolean;
begin
  last_seq := zhaiyao_private.lock_last_seq();

  for fresh in select * from json_populate_recordset(null::zhaiyao_private.summaries, batch) loop
    fresh.newest := fresh.newest is not false;
    select text, history, accepted_at into post from zhaiyao_private.accepted_posts
      where (source, post_id) = (fresh.source, fresh.post_id);
    if not found then
      -- It was deleted, or passed the segmenter of a release that kept no history.
      continue when not fresh.newest or fresh.summary is null or exists (
        select from zhaiyao_private.deletions where key_hash = zhaiyao_private.key_hash(fresh.source, fresh.post_id));
      insert into zhaiyao_private.accepted_posts (source, post_id) values (fresh.source, fresh.post_id) on conflict do nothing;
      unknown_posts := unknown_posts + found::integer;
    end if;

    select seq, timeline_at, text, replay_id into shown from zhaiyao_private.summaries
      where (source, post_id) = (fresh.source, fresh.post_id) and newest;
    -- A trial adds no post, and revises none.
    continue when not fresh.newest and (fresh.text is distinct from shown.text or fresh.text <> post.text);

    if fresh.text <> post.text or (post.text is null and fresh.text <> shown.text and exists (
      select from zhaiyao_private.revisions where (source, post_id, md5(text)) = (fresh.source, fresh.post_id, md5(fresh.text))))
    then
      -- A later text has overtaken it.
      insert into zhaiyao_private.revisions as kept (source, post_id, text, summary, accepted_at)
        values (fresh.source, fresh.post_id, fresh.text, fresh.summary, post.accepted_at)
        on conflict (source, post_id, md5(text)) do update set summary = excluded.summary where kept.summary is null;
      continue;
    end if;

    same_seq := null;
    if shown.seq is not null then
      select seq into same_seq from zhaiyao_private.summaries
        where (source, post_id, model_version, text) = (fresh.source, fresh.post_id, fresh.model_version, fresh.text);
    end if;
    is_added := same_seq is null and fresh.summary is not null;
    -- Only a later replay goes back to a model, so that a message delivered twice does not.
    is_changed := coalesce(fresh.newest and same_seq <> shown.seq and fresh.replay_id > coalesce(shown.replay_id, 0), false);
    if fresh.replay_id is not null then
      update zhaiyao_private.replays
        set model_version = fresh.model_version, added = added + is_added::integer, changed = changed + is_changed::integer
        where id = fresh.replay_id and (is_added or is_changed or model_version is null);
    end if;
    continue when not (is_added or is_changed);

    if shown.seq is null then
      first_rows := first_rows + 1;
      delete from zhaiyao_private.deletions where key_hash = zhaiyao_private.key_hash(fresh.source, fresh.post_id);
    else
      with stale as (
        delete from zhaiyao_private.summaries
          where (source, post_id) = (fresh.source, fresh.post_id) and text <> fresh.text
            and (fresh.newest or model_version = fresh.model_version)
          returning *)
      insert into zhaiyao_private.revisions as kept (source, post_id, text, summary, accepted_at)
        select distinct on (text) source, post_id, text, summary, coalesce(accepted_at, summarized_at)
        from stale order by text, newest desc, seq desc
        on conflict (source, post_id, md5(text)) do update set summary = excluded.summary where kept.summary is null;
      update zhaiyao_private.summaries set newest = false where seq = shown.seq and fresh.newest;
    end if;

    last_seq := last_seq + 1;
    if is_changed then
      update zhaiyao_private.summaries set seq = last_seq, newest = true, replay_id = fresh.replay_id where seq = same_seq;
      continue;
    end if;
    fresh := zhaiyao_private.with_history(fresh, post.history, post.accepted_at);
    fresh.seq := last_seq;
    fresh.summarized_at := clock_timestamp();
    fresh.timeline_at := coalesce(fresh.posted_at, shown.timeline_at, fresh.summarized_at);
    insert into zhaiyao_private.summaries values (fresh.*);
    added_rows := added_rows + 1;
    -- A post that failed once and was sent again is no longer dead.
    delete from zhaiyao_private.dead_letters
      where identity = 'post ' || json_build_array(fresh.source, fresh.post_id) and fresh.newest;
  end loop;

  update zhaiyao_private.counters set value = last_seq where name = 'last_seq' and value <> last_seq;
  perform zhaiyao_private.add_to_counter('stored_posts', first_rows);
  perform zhaiyao_private.add_to_counter('accepted_posts', unknown_posts);
  return added_rows;
end $$;
`;

const DELETE_POSTS = `
-- Removes posts from every table, and returns how many there were. Other tables follow by their foreign keys.
create function zhaiyao_private.delete_posts(sources text[], post_ids text[]) returns integer
language plpgsql set enable_seqscan = off as $$
declare
  post record;
  first_seq bigint;
  last_seq bigint;
  has_topic boolean;
  is_known boolean;
  accepted integer := 0;
  stored integer := 0;
begin
  -- A follower that is at work may be writing of these posts.
  perform from zhaiyao_private.followers order by name for update;
  has_topic := exists (select from zhaiyao_private.followers where name = 'summaries-topic');
  first_seq := zhaiyao_private.lock_last_seq();
  last_seq := first_seq;

  for post in select * from unnest(sources, post_ids) key (source, id) order by source collate "C", id collate "C" loop
    delete from zhaiyao_private.summaries where (source, post_id) = (post.source, post.id);
    stored := stored + found::integer;
    delete from zhaiyao_private.accepted_posts where (source, post_id) = (post.source, post.id);
    is_known := found;
    accepted := accepted + found::integer;
    delete from zhaiyao_private.dead_letters where (source, post_id) = (post.source, post.id);
    continue when not (found or is_known);

    last_seq := last_seq + 1;
    insert into zhaiyao_private.deletions (seq, key_hash, source_hash, id_hash, source, post_id)
      values (last_seq, zhaiyao_private.key_hash(post.source, post.id), 
              zhaiyao_private.key_hash(post.source, ''), zhaiyao_private.key_hash('', post.id),
              case when has_topic then post.source end, case when has_topic then post.id end)
      on conflict (key_hash) do update set (seq, lifted, source, post_id) = (excluded.seq, false, excluded.source, excluded.post_id);
  end loop;

  perform zhaiyao_private.add_to_counter('last_seq', last_seq - first_seq);
  perform zhaiyao_private.add_to_counter('stored_posts', -stored);
  perform zhaiyao_private.add_to_counter('accepted_posts', -accepted);
  return last_seq - first_seq;
end $$;
`;

export const FUNCTIONS = HELPERS + SAVE_HISTORIES + STORE_SUMMARIES + DELETE_POSTS;
