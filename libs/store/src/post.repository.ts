import type { DataSource } from 'typeorm';
import type { PostKey, PostState, Progress } from '#contracts';
import { cancellable } from './cancellable.js';
import { keyColumns } from './summary.repository.js';

/** pg would give a bigint as a string. */
const WHOLE_NUMBERS = ['seq', 'reposts', 'comments', 'likes'];

export interface Counts {
  accepted: number;
  stored: number;
  dead: number;
}

/** Where the accepted posts are. */
export class PostRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** One state for each key, in order: that of its present text. */
  async states(keys: PostKey[], signal?: AbortSignal): Promise<(keyof Progress)[]> {
    const read = cancellable(this.dataSource, signal);
    const ofKey = '(source, post_id) = (key.source, key.id)';
    // Scalar subqueries stay index lookups, where EXISTS might be planned as a scan of the table.
    const [{ states }] = await read<[{ states: (keyof Progress)[] }]>(
      `select array(
         select coalesce(
           (select 'summarized' from zhaiyao_private.summaries where ${ofKey} and newest
              and text = coalesce((select text from zhaiyao_private.accepted_posts where ${ofKey}), text)),
           (select 'dead' from zhaiyao_private.dead_letters where ${ofKey} limit 1),
           (select 'in_flight' from zhaiyao_private.accepted_posts where ${ofKey}),
           (select 'deleted' from zhaiyao_private.deletions where key_hash = zhaiyao_private.key_hash(key.source, key.id)),
           'unknown')
         from unnest($1::text[], $2::text[]) with ordinality key (source, id, index) order by index) as states`,
      keyColumns(keys),
    );
    return states;
  }

  async newestSummary({ source, id }: PostKey): Promise<PostState['summary'] | undefined> {
    const rows = await this.dataSource.query<PostState['summary'][]>(
      `select *, ${WHOLE_NUMBERS.map((name) => `${name}::float8`).join()} from public.summaries where source = $1 and post_id = $2`,
      [source, id],
    );
    return rows[0];
  }

  async counts(): Promise<Counts> {
    const [counts] = await this.dataSource.query<[Counts]>(`select
      (select value from zhaiyao_private.counters where name = 'accepted_posts')::float8 as accepted,
      (select value from zhaiyao_private.counters where name = 'stored_posts')::float8 as stored,
      (select count(*) from zhaiyao_private.dead_letters)::float8 as dead`);
    return counts;
  }
}
