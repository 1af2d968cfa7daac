import { WRITERS_LOCK } from './005-functions.js';

/** A writer holds one lock on the number before its range, and one on its last number. */
const [RANGE_AFTER, RANGE_UP_TO] = [WRITERS_LOCK + 1, WRITERS_LOCK + 2];
const keyOf = (seq: string): string => `(${seq} % 2147483647)::integer`;
const LAST_RESERVED = `(select greatest(last_value, value) from zhaiyao_private.reserved_seq, zhaiyao_private.counters where name = 'last_seq')`;

// Most of a row's cost is its indexes, too much to pay under one lock. So writers of posts' first rows each reserve a range
// of seq, insert side by side, and take turns only to commit. Every other change waits for them in lock_last_seq().
export const FIRST_ROWS = `
-- Returns the number before the range.
create function zhaiyao_private.reserve_range(size integer) returns bigint language plpgsql set jit = off as $$
declare
  after_seq bigint;
begin
  loop
    after_seq := ${LAST_RESERVED};
    if pg_try_advisory_xact_lock(${RANGE_AFTER}, ${keyOf('after_seq')}) then
      exit when after_seq = ${LAST_RESERVED};
    end if;
    perform pg_sleep(0.001);
  end loop;
  perform pg_advisory_xact_lock(${RANGE_UP_TO}, ${keyOf('(after_seq + size)')});
  perform setval('zhaiyao_private.reserved_seq', after_seq + size);
  return after_seq;
end $$;

-- Stores the rows of posts that were accepted with this text and have no row yet. Returns their places in the batch, from 1.
create function zhaiyao_private.store_first_rows(batch json) returns integer[]
language plpgsql set enable_seqscan = off as $$
declare
  given zhaiyao_private.summaries[] := array(select json_populate_recordset(null::zhaiyao_private.summaries, batch));
  fresh zhaiyao_private.summaries;
  post record;
  places integer[] := '{}';
  place integer;
  after_seq bigint;
  last_seq bigint;
begin
  perform pg_advisory_xact_lock_shared(${WRITERS_LOCK}, 0);
  -- In one order, and before the range is reserved: no writer may wait for one that commits after it.
  for place in select min(ordinality) from unnest(given) with ordinality group by source, post_id
    having count(*) = 1 and bool_and(newest and summary is not null and replay_id is null) order by source, post_id
  loop
    fresh := given[place];
    select text, history, accepted_at into post from zhaiyao_private.accepted_posts
      where (source, post_id) = (fresh.source, fresh.post_id) for no key update;
    continue when post.text is distinct from fresh.text
      or exists (select from zhaiyao_private.summaries where (source, post_id) = (fresh.source, fresh.post_id));
    given[place] := zhaiyao_private.with_history(fresh, post.history, post.accepted_at);
    places := places || place;
  end loop;
  -- Rolling back gives up the shared lock, so that the same transaction can go on to lock_last_seq().
  if places = '{}' then
    raise serialization_failure;
  end if;

  after_seq := zhaiyao_private.reserve_range(cardinality(places));
  last_seq := after_seq;
  for place in select unnest(places) order by 1 loop
    last_seq := last_seq + 1;
    fresh := given[place];
    fresh.seq := last_seq;
    fresh.summarized_at := clock_timestamp();
    fresh.timeline_at := coalesce(fresh.posted_at, fresh.summarized_at);
    insert into zhaiyao_private.summaries values (fresh.*);
    delete from zhaiyao_private.deletions where key_hash = zhaiyao_private.key_hash(fresh.source, fresh.post_id);
    delete from zhaiyao_private.dead_letters where identity = 'post ' || json_build_array(fresh.source, fresh.post_id);
  end loop;

  -- The range before this one must be committed first. If its writer failed, these rows would leave a gap.
  perform pg_advisory_xact_lock_shared(${RANGE_UP_TO}, ${keyOf('after_seq')});
  update zhaiyao_private.counters set value = last_seq where name = 'last_seq' and value = after_seq;
  if not found then
    raise serialization_failure;
  end if;
  perform zhaiyao_private.add_to_counter('stored_posts', cardinality(places));
  return places;
exception when serialization_failure then
  return '{}';
end $$;
`;
