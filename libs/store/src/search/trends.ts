import type { Trends } from '#contracts';
import type { Read } from '../cancellable.js';
import { countedPosts, MOST_COUNTED_POSTS } from './counted-posts.js';
import { type Filter, isEmpty } from './filter.js';
import { Parameters } from './parameters.js';

export const MOST_BUCKETS = 60;
const TOP_HASHTAGS = 10;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
export const BUCKET_SECONDS = [
  MINUTE,
  5 * MINUTE,
  15 * MINUTE,
  HOUR,
  3 * HOUR,
  6 * HOUR,
  DAY,
  7 * DAY,
  30 * DAY,
  91 * DAY,
  365 * DAY,
];

/** The size of a bar, for the posted_at of these rows. */
const bucketFor = (rows: string): string => `
  select coalesce(min(size), ${BUCKET_SECONDS.at(-1)}) as size from unnest(array[${BUCKET_SECONDS.join()}]) size
  where size::bigint * ${MOST_BUCKETS} >= (select coalesce(extract(epoch from max(posted_at) - min(posted_at)), 0) from ${rows})`;

/** From `bucket`, `dated` (posted_at, posts) and `tagged` (hashtag, posts, last_at). */
const CHART = `
  bars as materialized (
    select date_bin(make_interval(secs => (select size from bucket)), posted_at, '2001-01-01 00:00+08') as start, sum(posts) as posts
    from dated group by 1 having sum(posts) > 0)
  select (select coalesce(sum(posts), 0)::float8 from bars) as posts,
    coalesce((select posts::float8 from bars where start is null), 0) as undated, (select size from bucket) as bucket_seconds,
    (select coalesce(json_agg(bars order by start), '[]') from bars where start is not null) as timeline,
    (select coalesce(json_agg(top), '[]') from (
       select hashtag, sum(posts) as posts from tagged group by 1 order by 2 desc, max(last_at) desc, 1 limit ${TOP_HASHTAGS}) top) as hashtags`;

const ofRows = (matching: string): string => `
  with matching as materialized (${matching}),
  bucket as materialized (${bucketFor('matching')}),
  dated as (select posted_at, 1 as posts from matching),
  tagged as (select unnest(hashtags) collate "C" as hashtag, 1 as posts, timeline_at as last_at from matching),
  ${CHART}`;

/** Empty unless these are the longest that a bar is made of. With `seconds` a constant, the planner knows how few they are. */
const countsBy = (seconds: number): string => `
  select nullif(start, '-infinity') as posted_at, posts from zhaiyao_private.timeline_counts
  where seconds = ${seconds} and (select case when size >= ${DAY} then ${DAY} when size >= ${HOUR} then ${HOUR} else ${MINUTE} end from bucket) = ${seconds}`;

// The counts of migration 012, and the few rows since. The bound on seq from above makes the planner expect few.
const OF_ALL_POSTS = `
  with uncounted as materialized (
    select posted_at, timeline_at, hashtags from zhaiyao_private.summaries
    where seq > (select value from zhaiyao_private.counters where name = 'counted_seq')
      and seq <= (select value from zhaiyao_private.counters where name = 'last_seq') and case when newest then true end),
  bucket as materialized (${bucketFor('zhaiyao_private.summaries where newest')}),
  dated as (
    ${[MINUTE, HOUR, DAY].map(countsBy).join(' union all ')}
    union all select posted_at, 1 from uncounted),
  tagged as (
    select * from zhaiyao_private.hashtag_counts where hashtag = any (array(
      (select hashtag from zhaiyao_private.hashtag_counts order by posts desc, last_at desc, hashtag limit ${TOP_HASHTAGS})
      union select unnest(hashtags) from uncounted))
    union all select unnest(hashtags), 1, timeline_at from uncounted),
  ${CHART}`;

type Chart = Omit<Trends, 'truncated'>;

async function count(filter: Filter, read: Read): Promise<Trends> {
  if (isEmpty(filter)) return { ...(await read<[Chart]>(OF_ALL_POSTS))[0], truncated: false };
  const parameters = new Parameters();
  const { sql, truncated } = await countedPosts(
    's.timeline_at, s.posted_at, s.hashtags',
    filter,
    parameters,
    read,
  );
  const [chart] = await read<[Chart]>(ofRows(sql), parameters.values);
  return { ...chart, truncated: truncated || chart.posts === MOST_COUNTED_POSTS };
}

/** Matching posts over time, and their top hashtags. */
export async function trendsOf(filter: Filter, read: Read): Promise<Trends> {
  const trends = await count(filter, read);
  const timeline = trends.timeline.map(({ start, posts }) => ({
    start: new Date(start).toISOString(),
    posts,
  }));
  return { ...trends, timeline };
}
