import type { DataSource } from 'typeorm';
import type { DeletionFilter, PostKey } from '#contracts';
import { keyColumns } from './summary.repository.js';

/** Posts that one statement looks at, so that no writer waits long for it. */
const STEP_POSTS = 1000;

// A post's time is its date or, without one, when it was accepted.
const NEXT_POSTS = `
select source, post_id as id,
  ($4::text[] is null or post_id = any ($4)) and ($5::text is null or author is not distinct from $5)
    and time >= coalesce($6::timestamptz, '-infinity') and time < coalesce($7::timestamptz, 'infinity') as matches
from (select * from zhaiyao_private.accepted_posts
      where (source, post_id) > ($1, $2) and ($3::text is null or source = $3) and ($4::text[] is null or post_id = any ($4))
      order by source, post_id limit ${STEP_POSTS}) post
  left join lateral (select author as shown_author, posted_at from zhaiyao_private.summaries s
                     where (s.source, s.post_id) = (post.source, post.post_id) and newest offset 0) shown on true,
  lateral (select coalesce(history -> 'facts' ->> 'author', shown_author) as author,
             coalesce((history -> 'facts' ->> 'created_at')::timestamptz, posted_at, accepted_at) as time) facts
order by source, post_id`;

export interface DeletionStep {
  keys: PostKey[];
  /** Where to go on, unless every post has been looked at. */
  next?: PostKey;
}

export class DeletionRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** The matching posts among the next few, in the order of their keys. */
  async find(filter: DeletionFilter, after?: PostKey): Promise<DeletionStep> {
    const { source, ids, author, from, to } = filter;
    const start = after ?? { source: source ?? '', id: '' };
    const posts = await this.dataSource.query<(PostKey & { matches: boolean })[]>(NEXT_POSTS, [
      start.source,
      start.id,
      source,
      ids,
      author,
      from,
      to,
    ]);
    const keyOnly = ({ source, id }: PostKey): PostKey => ({ source, id });
    const keys = posts.filter(({ matches }) => matches).map(keyOnly);
    if (!after && !(author ?? from ?? to)) keys.push(...(await this.unreadable(filter)));
    return { keys, next: posts.length === STEP_POSTS ? keyOnly(posts[STEP_POSTS - 1]) : undefined };
  }

  /** Keys that are known from a dead letter alone. */
  private unreadable({ source, ids }: DeletionFilter): Promise<PostKey[]> {
    return this.dataSource.query<PostKey[]>(
      `select distinct source, post_id as id from zhaiyao_private.dead_letters letter
       where source = coalesce($1, source) and post_id = any (coalesce($2::text[], array[post_id])) and not exists (
         select from zhaiyao_private.accepted_posts where (source, post_id) = (letter.source, letter.post_id))`,
      [source, ids],
    );
  }

  /** The oldest of the posts that were accepted longer ago than this. */
  expired(seconds: number): Promise<PostKey[]> {
    return this.dataSource.query<PostKey[]>(
      `select source, post_id as id from zhaiyao_private.accepted_posts
       where accepted_at < now() - make_interval(secs => $1) order by accepted_at limit ${STEP_POSTS}`,
      [seconds],
    );
  }

  /** Returns how many of these posts there were. */
  async delete(keys: PostKey[]): Promise<number> {
    if (keys.length === 0) return 0;
    const [{ deleted }] = await this.dataSource.query<[{ deleted: number }]>(
      'select zhaiyao_private.delete_posts($1, $2) as deleted',
      keyColumns(keys),
    );
    return deleted;
  }

  /** Lets the deleted posts of these ids, of this source, or all, be accepted again. Returns their number. */
  async lift({ source, ids }: DeletionFilter, { dryRun = false } = {}): Promise<number> {
    const chosen = `not lifted and ($1::text is null or source_hash = zhaiyao_private.key_hash($1, ''))
      and ($2::text[] is null or id_hash = any (array(select zhaiyao_private.key_hash('', id) from unnest($2) id)))`;
    const rows = dryRun
      ? `select from zhaiyao_private.deletions where ${chosen}`
      : `update zhaiyao_private.deletions set lifted = true where ${chosen} returning 1`;
    const [{ count }] = await this.dataSource.query<[{ count: number }]>(
      `with chosen as (${rows}) select count(*)::integer from chosen`,
      [source, ids],
    );
    return count;
  }
}
