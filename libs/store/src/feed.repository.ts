import type { DataSource, Repository } from 'typeorm';
import type { FeedHealth, Post, PostKey } from '#contracts';
import { LIMIT_IDLE_TIME } from './endpoint.js';
import { FeedEntity } from './entities/feed.entity.js';
import { moveFeeds } from './move-feeds.js';
import { keyColumns } from './summary.repository.js';

export type { FeedMemory, KnownItem } from './entities/feed.entity.js';

const LEASE = '10 seconds';
const FORGET_AFTER = '7 days';
const SHOWN = ['url', 'source', 'polledAt', 'succeededAt', 'failures', 'error', 'posts'];

export type FeedState = Omit<FeedEntity, 'leasedBy'>;

function healthOf({ url, source, polledAt, succeededAt, failures, error, posts }: FeedState): FeedHealth {
  return {
    url,
    source,
    healthy: failures === 0,
    polled_at: polledAt?.toISOString() ?? null,
    succeeded_at: succeededAt?.toISOString() ?? null,
    failures,
    error,
    posts,
  };
}

/** Each ingest process has its own list of feeds, and the lists may overlap. */
export class FeedRepository {
  private readonly feeds: Repository<FeedEntity>;

  constructor(private readonly dataSource: DataSource) {
    this.feeds = dataSource.getRepository(FeedEntity);
  }

  /** Takes these feeds' leases where they are free, renews the holder's own, and gives the feeds that it holds. */
  async lease(holder: string, urls: string[]): Promise<string[]> {
    // In one order everywhere, so that two processes cannot deadlock.
    const rows = await this.dataSource.query<{ url: string }[]>(
      `insert into zhaiyao_private.feeds as feed (url, leased_by, leased_until)
       select url, $1, now() + interval '${LEASE}' from unnest($2::text[]) url order by url
       on conflict (url) do update set leased_by = $1, leased_until = excluded.leased_until, unlisted = false
       where feed.leased_by = $1 or feed.leased_until <= now()
       returning url`,
      [holder, urls],
    );
    return rows.map(({ url }) => url);
  }

  async release(holder: string): Promise<void> {
    await this.dataSource.query(
      `update zhaiyao_private.feeds set leased_by = null, leased_until = now()
       where url in (select url from zhaiyao_private.feeds where leased_by = $1 order by url for update)`,
      [holder],
    );
  }

  /** Null once another process has the lease. */
  leased(holder: string, url: string): Promise<FeedState | null> {
    return this.feeds.findOneBy({ url, leasedBy: holder });
  }

  /** Changes nothing once another process has the lease. */
  async save(holder: string, { url, ...state }: FeedState): Promise<void> {
    await this.feeds.update({ url, leasedBy: holder }, state);
  }

  /** Other feeds leave `health` while nobody polls them. Their state stays a while, for a process that restarts. */
  async unlistOthers(urls: string[]): Promise<void> {
    await this.dataSource.query(
      `update zhaiyao_private.feeds set unlisted = true
       where url in (select url from zhaiyao_private.feeds where url <> all ($1) order by url for update)`,
      [urls],
    );
    await this.dataSource.query(
      `delete from zhaiyao_private.feeds where unlisted and leased_until < now() - interval '${FORGET_AFTER}'`,
    );
  }

  /** For what the migration could not know: a feed that was not listed then, or what an old process wrote since. */
  moveFirstRelease(listed: URL[]): Promise<void> {
    return this.dataSource.transaction(async (manager) => {
      await manager.query(LIMIT_IDLE_TIME);
      await moveFeeds(manager, listed);
    });
  }

  /** The posts that have these keys, with their present texts. */
  async storedPosts(keys: PostKey[]): Promise<Post[]> {
    if (keys.length === 0) return [];
    // A post of the first release has no history, and is what its summary says.
    const rows = await this.dataSource.query<(Omit<Post, 'created_at'> & { posted_at: Date | null })[]>(
      `select key.source, key.id, post.* from (select distinct * from unnest($1::text[], $2::text[])) key (source, id),
       lateral (
         select coalesce(known.text, s.text) as text, coalesce(facts ->> 'author', author) as author,
           coalesce(facts ->> 'url', url) as url,
           case when not coalesce(facts ? 'approximate_date', false)
             then coalesce((facts ->> 'created_at')::timestamptz, posted_at) end as posted_at
         from zhaiyao_private.accepted_posts known
           left join zhaiyao_private.summaries s on (s.source, s.post_id) = (known.source, known.post_id) and newest,
           lateral (select history -> 'facts' as facts) kept
         where (known.source, known.post_id) = (key.source, key.id) offset 0) post
       where post.text is not null`,
      keyColumns(keys),
    );
    return rows.map(({ posted_at: date, ...post }) => ({ ...post, created_at: date?.toISOString() ?? null }));
  }

  async health(): Promise<FeedHealth[]> {
    const feeds = await this.feeds
      .createQueryBuilder('feed')
      .select(SHOWN.map((column) => `feed.${column}`))
      .where('polled_at is not null and (not unlisted or leased_until > now())')
      .orderBy('url')
      .getMany();
    return feeds.map(healthOf);
  }
}
