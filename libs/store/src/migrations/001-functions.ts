export const FUNCTIONS = `
create function zhaiyao_private.record_accepted(sources text[], post_ids text[]) returns void
language plpgsql as $$
declare
  added integer;
begin
  -- In one order everywhere, so that two writers cannot deadlock.
  insert into zhaiyao_private.accepted_posts (source, post_id)
    select * from unnest(sources, post_ids) order by 1, 2 on conflict do nothing;
  get diagnostics added = row_count;
  if added > 0 then
    update zhaiyao_private.counters set value = value + added where name = 'accepted_posts';
  end if;
end $$;

-- Stores a batch in one round trip, and returns how many of its rows were new.
-- A plan that was cached while the tables were small must not go on scanning them.
create function zhaiyao_private.store_summaries(batch json) returns integer
language plpgsql set enable_seqscan = off as $$
declare
  fresh zhaiyao_private.summaries;
  earlier record;
  first_seq bigint;
  last_seq bigint;
  sources text[] := '{}';
  post_ids text[] := '{}';
begin
  -- This lock is held until the commit, so no reader sees a row before all rows with a lower seq.
  select value into first_seq from zhaiyao_private.counters where name = 'last_seq' for update;
  last_seq := first_seq;

  for fresh in select * from json_populate_recordset(null::zhaiyao_private.summaries, batch) loop
    continue when exists (
      select from zhaiyao_private.summaries
      where (source, post_id, model_version) = (fresh.source, fresh.post_id, fresh.model_version));

    update zhaiyao_private.summaries set newest = false
      where (source, post_id) = (fresh.source, fresh.post_id) and newest
      returning seq, timeline_at into earlier;
    if found then
      delete from zhaiyao_private.hashtags where timeline_at = earlier.timeline_at and seq = earlier.seq;
    else
      sources := sources || fresh.source;
      post_ids := post_ids || fresh.post_id;
    end if;

    last_seq := last_seq + 1;
    fresh.seq := last_seq;
    fresh.newest := true;
    fresh.summarized_at := clock_timestamp();
    fresh.timeline_at := coalesce(fresh.posted_at, earlier.timeline_at, fresh.summarized_at);
    insert into zhaiyao_private.summaries values (fresh.*);
    insert into zhaiyao_private.hashtags
      select distinct hashtag, fresh.timeline_at, fresh.seq from unnest(fresh.hashtags) hashtag;
  end loop;

  update zhaiyao_private.counters
    set value = case name when 'last_seq' then last_seq else value + cardinality(sources) end
    where name in ('last_seq', 'stored_posts');
  -- Posts that other producers wrote to the topic have not passed through ingest.
  perform zhaiyao_private.record_accepted(sources, post_ids);
  -- A post that failed once and was sent again is no longer dead.
  delete from zhaiyao_private.dead_letters where identity = any (
    array(select 'post ' || json_build_array(source, post_id) from unnest(sources, post_ids) key (source, post_id)));
  return last_seq - first_seq;
end $$;
`;
