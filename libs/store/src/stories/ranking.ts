import type { Parameters } from '../search/parameters.js';

const GROWTH_PERIOD = '6 hours';

// An author of news or opinion counts 1, or 1.5 if new, and less as adverts and chatter outnumber them. Posts count only
// by their logarithm, so neither one busy account nor a campaign of adverts gets far.
const SCORE = '(telling + new_telling / 2.0) * sqrt(telling::float8 / authors) + ln(1 + posts) / 3';

/** A query that scores the stories of the `matching` posts, and gives one page of them. */
export function ranking(
  matching: string,
  {
    to,
    limit,
    offset = 0,
    min_posts: least = 1,
  }: { to?: Date; limit: number; offset?: number; min_posts?: number },
  parameters: Parameters,
): string {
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
      to_json(array(
        select json_build_object('story_id', story_id, 'score', round(score::numeric, 2),
          'matched', json_build_object('posts', posts, 'authors', authors, 'new_authors', new_authors))
        from (select * from listed order by score desc, last_at desc, story_id desc
              limit ${parameters.add(limit, 'integer')} offset ${parameters.add(offset, 'integer')}) page)) as ranks`;
}
