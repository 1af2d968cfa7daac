import type { DataSource } from 'typeorm';
import type { PostKey, PostState, Progress } from '#contracts';
import { cancellable } from './cancellable.js';
import { keyColumns } from './summary.repository.js';

export interface Counts {
  accepted: number;
  stored: number;
  dead: number;
}

/** Where the accepted posts are. */
export class PostRepository {
  constructor(private readonly dataSource: DataSource) {}

  async recordAccepted(keys: PostKey[]): Promise<void> {
    await this.dataSource.query('select zhaiyao_private.record_accepted($1, $2)', keyColumns(keys));
  }

  /** One state for each key, in order. */
  async states(keys: PostKey[], signal?: AbortSignal): Promise<(keyof Progress)[]> {
    const read = cancellable(this.dataSource, signal);
    // Scalar subqueries stay index lookups, where EXISTS might be planned as a scan of the table.
    const lookUp = (table: string, state: keyof Progress): string =>
      `(select '${state}' from zhaiyao_private.${table} where (source, post_id) = (key.source, key.id) limit 1)`;
    const [{ states }] = await read<[{ states: (keyof Progress)[] }]>(
      `select array(
         select coalesce(${lookUp('summaries', 'summarized')}, ${lookUp('dead_letters', 'dead')},
                         ${lookUp('accepted_posts', 'in_flight')}, 'unknown')
         from unnest($1::text[], $2::text[]) with ordinality key (source, id, index) order by index) as states`,
      keyColumns(keys),
    );
    return states;
  }

  async newestSummary({ source, id }: PostKey): Promise<PostState['summary'] | undefined> {
    const rows = await this.dataSource.query<PostState['summary'][]>(
      'select * from public.summaries where source = $1 and post_id = $2',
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
