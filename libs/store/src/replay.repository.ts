import { type DataSource, In, type Repository } from 'typeorm';
import type { Replay, ReplayRequest } from '#contracts';
import type { Post } from '#posts';
import { ReplayEntity } from './entities/replay.entity.js';

const LEASE = '10 seconds';
const UNFINISHED: Replay['state'][] = ['running', 'paused', 'failed'];

export type { ReplayPosition } from './entities/replay.entity.js';
export type LeasedReplay = Readonly<ReplayEntity>;

export type ReplayAdvance = Partial<
  Pick<ReplayEntity, 'state' | 'position' | 'total' | 'sent' | 'done' | 'unreadable'>
>;

/** The last stored post that a replay has sent. */
export type StoredPosition = { at: string; source: string; id: string };

function shown({ id, state, request, total, done, unreadable, added, changed, error }: ReplayEntity): Replay {
  const skipped =
    added === null || changed === null ? null : Math.max(0, done - unreadable - added - changed);
  return { id, state, request, total, done, unreadable, added, changed, skipped, error };
}

/** Stored posts of the hashtag $1 and the times [$2, $3), which had been stored by the time $4. */
function storedRange({ hashtag }: ReplayRequest): { from: string; time: string } {
  const time = hashtag ? 'tag.timeline_at' : 'post.timeline_at';
  const from = `zhaiyao_private.summaries post
    ${hashtag ? 'join zhaiyao_private.hashtags tag using (seq) where hashtag = $1' : 'where $1::text is null'}
    and newest and ${time} >= coalesce($2::timestamptz, '-infinity') and ${time} < coalesce($3::timestamptz, 'infinity')
    and (select min(summarized_at) from zhaiyao_private.summaries
         where (source, post_id) = (post.source, post.post_id)) <= $4`;
  return { from, time };
}

function rangeParameters({ request, createdAt }: LeasedReplay): unknown[] {
  return [request.hashtag, request.from, request.to, createdAt];
}

export class ReplayRepository {
  private readonly replays: Repository<ReplayEntity>;

  constructor(private readonly dataSource: DataSource) {
    this.replays = dataSource.getRepository(ReplayEntity);
  }

  /** Starts a replay or, if the same one is unfinished, resumes that. */
  async start(request: ReplayRequest): Promise<Replay> {
    // The update changes nothing, but DO NOTHING would return no id.
    const [{ id }] = await this.dataSource.query<[{ id: number }]>(
      `insert into zhaiyao_private.replays (request) values ($1)
       on conflict (md5(request::text)) where state in ('running', 'paused', 'failed')
       do update set request = excluded.request returning id`,
      [JSON.stringify({ ...request, trial: request.trial || undefined })],
    );
    return (await this.resume(id))!;
  }

  async find(id: number): Promise<Replay | undefined> {
    const replay = await this.replays.findOneBy({ id });
    return replay ? shown(replay) : undefined;
  }

  async unfinished(): Promise<Replay[]> {
    return (await this.replays.find({ where: { state: In(UNFINISHED) }, order: { id: 'ASC' } })).map(shown);
  }

  async pause(id: number): Promise<Replay | undefined> {
    await this.replays.update({ id, state: 'running' }, { state: 'paused' });
    return this.find(id);
  }

  async cancel(id: number): Promise<Replay | undefined> {
    await this.replays.update({ id, state: In(UNFINISHED) }, { state: 'cancelled', position: null });
    return this.find(id);
  }

  /** A failed replay lost posts on their way, so it starts over. Those that have their row cost little. */
  async resume(id: number): Promise<Replay | undefined> {
    await this.replays.update({ id, state: 'paused' }, { state: 'running' });
    await this.replays.update(
      { id, state: 'failed' },
      { state: 'running', error: null, position: null, total: null, sent: 0, done: 0, unreadable: 0 },
    );
    return this.find(id);
  }

  /** Returns whether this was the first failure. */
  async fail(id: number, error: string): Promise<boolean> {
    const { affected } = await this.replays.update(
      { id, state: In(['running', 'paused']) },
      { state: 'failed', error },
    );
    return affected === 1;
  }

  /** Takes or renews the lease on the oldest running replay, unless another process holds it. */
  async lease(holder: string): Promise<LeasedReplay | undefined> {
    const [rows] = await this.dataSource.query<[{ id: number }[], number]>(
      `update zhaiyao_private.replays set leased_by = $1, leased_until = now() + interval '${LEASE}'
       where id = (select min(id) from zhaiyao_private.replays where state = 'running')
         and (leased_by = $1 or leased_until is null or leased_until < now())
       returning id`,
      [holder],
    );
    return rows.length ? this.replays.findOneByOrFail({ id: rows[0].id }) : undefined;
  }

  /** Changes nothing if the replay has been stopped, started over or advanced since it was read. */
  async advance({ id, sent }: LeasedReplay, changes: ReplayAdvance): Promise<void> {
    await this.replays.update({ id, sent, state: 'running' }, changes);
  }

  async countStored(replay: LeasedReplay): Promise<number> {
    const [{ count }] = await this.dataSource.query<[{ count: number }]>(
      `select count(*)::integer from ${storedRange(replay.request).from}`,
      rangeParameters(replay),
    );
    return count;
  }

  /** The next posts of a replay, in an order that its own new rows do not change. */
  async nextStored(
    replay: LeasedReplay,
    limit: number,
  ): Promise<{ posts: Post[]; position?: StoredPosition }> {
    const { from, time } = storedRange(replay.request);
    const { at = '-infinity', source = '', id = '' } = replay.position ?? {};
    const rows = await this.dataSource.query<
      { at: Date; posted_at: Date | null; headline: string | null; post: Omit<Post, 'created_at'> }[]
    >(
      `select ${time} as at, posted_at, brought_headline as headline,
         json_build_object('source', source, 'id', post_id, 'text', text, 'author', author, 'url', url) as post
       from ${from} and ${time} >= $5 and (${time}, source, post_id) > ($5, $6, $7)
       order by ${time}, source, post_id limit $8`,
      [...rangeParameters(replay), at, source, id, limit],
    );
    const last = rows.at(-1);
    return {
      posts: rows.map(({ post, posted_at, headline }) => ({
        ...post,
        created_at: posted_at?.toISOString() ?? null,
        ...(headline && { headline }),
      })),
      position: last && { at: last.at.toISOString(), source: last.post.source, id: last.post.id },
    };
  }
}
