/** Rows are counted this many at a time, which costs a writer far less than counting each. */
const STEP = 256;
const SIZES = 'array[60, 3600, 86400]';

/** Adds a query's rows (posted_at, timeline_at, hashtags) to both tables, or takes them away. */
const count = (rows: string, sign: '+' | '-'): string => `
  insert into zhaiyao_private.timeline_counts as counted
    select seconds, date_bin(make_interval(secs => seconds), minute, '2001-01-01 00:00+08'), ${sign}sum(posts)
    from (select coalesce(date_bin('1 minute', posted_at, '2001-01-01 00:00+08'), '-infinity') as minute, count(*) as posts
          from (${rows}) post group by 1) minutes, unnest(${SIZES}) seconds
    group by 1, 2
    on conflict (seconds, start) do update set posts = counted.posts + excluded.posts;
  insert into zhaiyao_private.hashtag_counts as counted
    select hashtag, ${sign}count(*), max(timeline_at) from (${rows}) post, unnest(hashtags) hashtag group by 1
    on conflict (hashtag) do update set posts = counted.posts + excluded.posts, last_at = greatest(counted.last_at, excluded.last_at);`;

const rowOf = (row: string): string => `select ${row}.posted_at, ${row}.timeline_at, ${row}.hashtags`;
const ADDED = `${rowOf('s')} from zhaiyao_private.summaries s where newest and seq > counted_seq and seq <= up_to`;

// The counts of the newest rows up to the counter counted_seq. They change only under the lock of last_seq.
export const COUNTS = `
insert into zhaiyao_private.counters (name) values ('counted_seq');

create table zhaiyao_private.timeline_counts (
  seconds integer,    -- a minute, an hour or a Beijing day
  start timestamptz,  -- -infinity for the posts that have no date
  posts bigint not null,
  primary key (seconds, start)
) with (fillfactor = 85);

create table zhaiyao_private.hashtag_counts (
  hashtag text collate "C" primary key,
  posts bigint not null,
  last_at timestamptz(3) not null
);
create index hashtag_counts_top on zhaiyao_private.hashtag_counts (posts desc, last_at desc, hashtag);

create function zhaiyao_private.count_rows(up_to bigint) returns void language plpgsql set enable_seqscan = off set jit = off as $$
declare
  counted_seq bigint := (select value from zhaiyao_private.counters where name = 'counted_seq');
begin
  ${count(ADDED, '+')}
  update zhaiyao_private.counters set value = up_to where name = 'counted_seq';
end $$;

create function zhaiyao_private.count_added() returns trigger language plpgsql as $$
begin
  perform zhaiyao_private.count_rows(new.value);
  return null;
end $$;

create trigger count_added after update on zhaiyao_private.counters
  for each row when (new.name = 'last_seq' and new.value / ${STEP} > old.value / ${STEP})
  execute function zhaiyao_private.count_added();

-- A row that changes, or is shown again, gets a new seq, and so is counted again.
create function zhaiyao_private.uncount() returns trigger language plpgsql set enable_seqscan = off as $$
begin
  if old.seq <= (select value from zhaiyao_private.counters where name = 'counted_seq') then
    ${count(rowOf('old'), '-')}
    delete from zhaiyao_private.timeline_counts where posts = 0 and (seconds, start) in (
      select seconds, date_bin(make_interval(secs => seconds), coalesce(old.posted_at, '-infinity'), '2001-01-01 00:00+08')
      from unnest(${SIZES}) seconds);
    delete from zhaiyao_private.hashtag_counts where hashtag = any (old.hashtags) and posts = 0;
  end if;
  return null;
end $$;

create trigger uncount after delete or update of seq, newest on zhaiyao_private.summaries
  for each row when (old.newest) execute function zhaiyao_private.uncount();

select zhaiyao_private.count_rows((select value from zhaiyao_private.counters where name = 'last_seq'));
`;
