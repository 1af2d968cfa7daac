import { type AlertItem, type Citation, webAddressOf } from '#contracts';
import { parseQuery } from '../search/parse-query.js';
import { excerptOf } from './excerpt.js';
import { iso } from '../iso-time.js';

// A post with too little Chinese has no summary, and is quoted by its start.
const CITATION = `json_build_object(
  'title', coalesce(nullif(s.title, ''), nullif(s.summary, ''), left(s.text, 60)), 'summary', s.summary,
  'url', s.url, 'source', s.source, 'post_id', s.post_id, 'author', s.author, 'posted_at', ${iso('s.posted_at')})`;

export const ITEM_COLUMNS =
  'a.story_id, a.reason, a.posts, a.authors, a.tone, w.query, quoted.text, quoted.post, denial.post as denial';

/** Joins the alerts `a` to the posts that they quote. */
export const ITEM_JOINS = `
  join zhaiyao_private.watches w on w.id = a.watch_id
  join lateral (
    select ${CITATION} as post, s.text, source, post_id
    from zhaiyao_private.alert_posts p join zhaiyao_private.summaries s using (source, post_id)
    where p.alert_id = a.id and s.newest order by p.rank limit 1
  ) quoted on true
  left join lateral (
    select ${CITATION} as post
    from zhaiyao_private.story_posts p join zhaiyao_private.summaries s using (source, post_id)
    where a.denied and p.story_id = a.story_id and p.denial and s.newest and not exists (
      select from zhaiyao_private.story_posts own
      where (own.source, own.post_id) = (quoted.source, quoted.post_id) and own.denial)
    order by p.timeline_at, source, post_id limit 1
  ) denial on true`;

export type ItemRow = Omit<AlertItem, keyof Citation | 'excerpt'> & {
  post: Citation;
  text: string;
  query: string;
};

const cited = (post: Citation): Citation => ({ ...post, url: webAddressOf(post.url) });

export function itemOf<Row extends ItemRow>({
  post,
  text,
  query,
  ...alert
}: Row): Omit<Row, 'post' | 'text' | 'query'> & AlertItem {
  const excerpt = excerptOf(parseQuery(query), post.title, text);
  return { ...cited(post), excerpt, ...alert, denial: alert.denial && cited(alert.denial) };
}
