import type { DataSource } from 'typeorm';
import { type Item, rowSchema } from '#contracts';
import { LIMIT_IDLE_TIME } from './endpoint.js';
import type { Queryable } from './queryable.js';
import { iso } from './iso-time.js';

const LEASE = '10 seconds';

/** A row of the `summaries` view, with what tells whether it is news. */
export type FollowedRow = Omit<Item, 'copies'> & {
  timeline_at: string;
  /** Of this text. Null for a row of the first release. */
  accepted_at: string | null;
  from_file: boolean | null;
};

export interface Deletion {
  seq: number;
  key_hash: string;
  /** These two are known only until the summaries topic has been told. */
  source: string | null;
  post_id: string | null;
}

/** What has changed in the `summaries` view with after < seq <= upTo, each list in the order of seq. */
export interface Changes {
  after: number;
  upTo: number;
  rows: FollowedRow[];
  deletions: Deletion[];
}

export interface Follower {
  name: string;
  /** Tells this process from the follower's other replicas. */
  holder: string;
}

const TIMES = ['posted_at', 'summarized_at', 'timeline_at', 'accepted_at'];
const COLUMNS = [...Object.keys(rowSchema.shape), 'timeline_at', 'accepted_at', 'from_file'].map((name) =>
  TIMES.includes(name) ? `${iso(name)} as ${name}` : name,
);

// One statement, so that all of it is of one moment.
const CHANGES = `
with edge as (
  select coalesce(
    (select seq from ((select seq from zhaiyao_private.summaries where seq > $1 order by seq limit $2)
       union all (select seq from zhaiyao_private.deletions where seq > $1 order by seq limit $2)) changed
     order by seq offset $2 - 1 limit 1),
    (select value from zhaiyao_private.counters where name = 'last_seq')) as last)
select last::float8 as "upTo",
  (select coalesce(json_agg(found order by seq), '[]') from (
     select ${COLUMNS.join()} from (
       select v.*, timeline_at, accepted_at, from_file from zhaiyao_private.summaries s join public.summaries v using (seq)
       where s.seq > $1 and s.seq <= last and v.seq > $1 and v.seq <= last) changed) found) as rows,
  (select coalesce(json_agg(gone order by seq), '[]') from (
     select seq, key_hash, source, post_id from zhaiyao_private.deletions where seq > $1 and seq <= last) gone) as deletions
from edge`;

/** Named cursors over seq. Each has a lease, so that one replica follows at a time. */
export class FollowerRepository {
  constructor(private readonly dataSource: DataSource) {}

  /**
   * Hands `work` the next changes, and saves the cursor in its transaction. No post is deleted meanwhile.
   * Gives whether there were any; false too while another holds the lease.
   */
  async follow(
    follower: Follower,
    limit: number,
    work: (changes: Changes, transaction: Queryable) => Promise<void>,
  ): Promise<boolean> {
    if ((await this.lag(follower.name)) === 0) return false;
    return this.dataSource.transaction(async (manager) => {
      await manager.query(LIMIT_IDLE_TIME);
      const changes = await this.next(follower, limit, manager);
      if (!changes) return false;
      await work(changes, manager);
      await this.advance(follower, changes, manager);
      return true;
    });
  }

  /** Takes or renews the lease, and gives the next changes. With `advance`, for work outside the database. */
  async next(
    { name, holder }: Follower,
    limit: number,
    manager: Queryable = this.dataSource,
  ): Promise<Changes | undefined> {
    const [leased] = await manager.query<{ after: number }[]>(
      `insert into zhaiyao_private.followers as held (name, leased_by, leased_until)
       values ($1, $2, now() + interval '${LEASE}')
       on conflict (name) do update set (leased_by, leased_until) = (excluded.leased_by, excluded.leased_until)
       where held.leased_by is null or held.leased_by = $2 or held.leased_until < now()
       returning seq::float8 as after`,
      [name, holder],
    );
    if (!leased) return undefined;
    const [changes] = await manager.query<[Omit<Changes, 'after'>]>(CHANGES, [leased.after, limit]);
    return changes.upTo > leased.after ? { ...leased, ...changes } : undefined;
  }

  async advance(
    { name }: Follower,
    { after, upTo }: Changes,
    manager: Queryable = this.dataSource,
  ): Promise<void> {
    await manager.query('update zhaiyao_private.followers set seq = $3 where name = $1 and seq = $2', [
      name,
      after,
      upTo,
    ]);
  }

  /** Lets another replica go on at once. */
  async release({ name, holder }: Follower): Promise<void> {
    await this.dataSource.query(
      'update zhaiyao_private.followers set leased_by = null where name = $1 and leased_by = $2',
      [name, holder],
    );
  }

  /** At most this many changes wait for the follower. */
  async lag(name: string): Promise<number> {
    const [{ lag }] = await this.dataSource.query<[{ lag: number }]>(
      `select (value - coalesce((select seq from zhaiyao_private.followers where name = $1), 0))::float8 as lag
       from zhaiyao_private.counters where name = 'last_seq'`,
      [name],
    );
    return lag;
  }
}
