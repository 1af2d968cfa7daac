import { MOST_COUNTED_POSTS } from '../search/counted-posts.js';
import type { Parameters } from '../search/parameters.js';

const GROWTH_PERIOD = '6 hours';

// An author of news or opinion counts 1, or 1.5 if new, and less as adverts and chatter outnumber them. Posts count only
// by their logarithm, so neither one busy account nor a campaign of adverts gets far.
const SCORE = '(telling + new_telling / 2.0) * sqrt(telling::float8 / authors) + ln(1 + posts) / 3';
/** With no new authors. The index stories_score has the same expression. */
const SETTLED_SCORE = 'telling * sqrt(telling::float8 / greatest(authors, 1)) + ln(1 + posts) / 3';

interface Paging {
  limit: number;
  offset?: number;
}

const pageOfListed = ({ limit, offset = 0 }: Paging, parameters: Parameters): string => `
  to_json(array(
    select json_build_object('story_id', story_id, 'score', round(score::numeric, 2),
      'matched', json_build_object('posts', posts, 'authors', authors, 'new_authors', new_authors))
    from (select * from listed order by score desc, last_at desc, story_id desc
          limit ${parameters.add(limit, 'integer')} offset ${parameters.add(offset, 'integer')}) page))`;

/** A query that scores the stories of the `matching` posts, and gives one page of them. */
export function ranking(
  matching: string,
  search: Paging & { to?: Date; min_posts?: number },
  parameters: Parameters,
): string {
  const { to, min_posts: least = 1 } = search;
  const since = `least(now(), ${parameters.add(to ?? null, 'timestamptz')}) - interval '${GROWTH_PERIOD}'`;
  const isLarge =
    least > 1
      ? `(select posts from zhaiyao_private.stories where story_id = counted.story_id) >= ${parameters.add(least, 'integer')}`
      : 'true';
  return `
    with voices as (
      select story_id, count(*)::integer as posts, max(timeline_at) as last_at,
        min(timeline_at) >= ${since} as is_new, not bool_and(minor) as tells
      from (${matching}) matching group by story_id, voice),
    counted as materialized (
      select story_id, sum(posts) as posts, max(last_at) as last_at,
        count(*) as authors, count(*) filter (where is_new) as new_authors,
        count(*) filter (where tells) as telling, count(*) filter (where tells and is_new) as new_telling
      from voices group by story_id),
    listed as materialized (select *, ${SCORE} as score from counted where ${isLarge})
    select (select sum(posts)::integer from counted) as posts, (select count(*)::integer from listed) as total,
      ${pageOfListed(search, parameters)} as ranks`;
}

/**
 * The same for all posts and all time, without reading them. Only the stories of the growth period have new authors, so the
 * page is among those and the best by the index stories_score. `posts` is how many of that period were read.
 */
export function rankingOfAll({ limit, offset = 0 }: Paging, parameters: Parameters): string {
  return `
    with recent as materialized (
      select story_id, voice, count(*) as posts from (
        select story_id, voice from zhaiyao_private.story_posts where timeline_at >= now() - interval '${GROWTH_PERIOD}'
        order by timeline_at desc limit ${MOST_COUNTED_POSTS}) latest
      group by story_id, voice),
    candidates as (
      select story_id, count(*) filter (where recent.posts = known.posts) as new_authors,
        count(*) filter (where recent.posts = known.posts and known.telling > 0) as new_telling
      from recent join zhaiyao_private.story_authors known using (story_id, voice) group by story_id
      union all
      (select story_id, 0, 0 from zhaiyao_private.stories order by ${SETTLED_SCORE} desc, last_at desc, story_id desc
       limit ${parameters.add(limit + offset, 'integer')})),
    listed as (
      select *, ${SCORE} as score from zhaiyao_private.stories join (
        select story_id, max(new_authors) as new_authors, max(new_telling) as new_telling from candidates group by story_id
      ) growth using (story_id))
    select (select sum(posts)::integer from recent) as posts,
      (select value::integer from zhaiyao_private.counters where name = 'stories') as total,
      ${pageOfListed({ limit, offset }, parameters)} as ranks`;
}
