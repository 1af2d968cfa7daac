import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { type Item, type PostKey, type Revisions, rowSchema, type Trends } from '#contracts';
import { cancellable, type Read } from '../cancellable.js';
import { storyOfRow } from '../stories/present-story.js';
import { keyColumns } from '../summary.repository.js';
import { all, inRange, opaque, rowTests } from './conditions.js';
import type { Filter, Search, TimelinePosition } from './filter.js';
import { findNewest } from './finder.js';
import { Parameters } from './parameters.js';
import { trendsOf } from './trends.js';

const MOST_REVISIONS = 20;
/** An index alone counts copies. To test them, each must be read. */
const MOST_COPIES = { untested: 10_000, tested: 1000 };
// As in the views, a row that was stored without a title has its summary for one.
const EXPRESSIONS: Record<string, string> = {
  title: 'coalesce(s.title, s.summary)',
  story_id: storyOfRow('s'),
  // pg would give a bigint as a string.
  ...Object.fromEntries(['seq', 'reposts', 'comments', 'likes'].map((name) => [name, `s.${name}::float8`])),
};
const COLUMNS = Object.keys(rowSchema.shape)
  .map((name) => `${EXPRESSIONS[name] ?? `s.${name}`} as ${name}`)
  .join(', ');

type Row = Omit<Item, 'copies' | 'copies_truncated'>;

export interface Found {
  items: Item[];
  /** The cursor of the next page, if there is one. */
  next?: TimelinePosition;
  /** The page is short because the search gave up. `next` is where it did. */
  truncated: boolean;
}

/** Reads of the newest summaries, each bounded by an index or a limit. */
@Injectable()
export class SearchRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** Rows get their seq in commit order, so every row up to this one can be read. */
  async lastSeq(): Promise<number> {
    const [{ value }] = await this.dataSource.query<[{ value: string }]>(
      `select value from zhaiyao_private.counters where name = 'last_seq'`,
    );
    return Number(value);
  }

  async search(search: Search, signal?: AbortSignal): Promise<Found> {
    const read = cancellable(this.dataSource, signal);
    const { hits, stoppedAt } = await findNewest({ ...search, limit: search.limit + 1 }, read);
    const listed = hits.slice(0, search.limit);
    const rows = await read<Row[]>(
      `select ${COLUMNS} from unnest($1::text[], $2::text[]) with ordinality hit (source, id, index),
         lateral (select * from zhaiyao_private.summaries where (source, post_id) = (hit.source, hit.id) and newest offset 0) s
       order by hit.index`,
      keyColumns(listed),
    );
    return {
      items: await this.withCopies(rows, search, read),
      next: hits.length > search.limit ? listed.at(-1)!.position : stoppedAt,
      truncated: stoppedAt !== undefined && hits.length < search.limit,
    };
  }

  /** The matching newest rows with after < seq <= upTo, in the order in which they were stored. */
  async storedBetween(
    filter: Filter,
    after: number,
    upTo: number,
    signal?: AbortSignal,
  ): Promise<{ seq: string; item: Item }[]> {
    const read = cancellable(this.dataSource, signal);
    const parameters = new Parameters();
    const tests = opaque([
      's.newest',
      ...inRange(filter, 's', parameters),
      ...rowTests(filter, 's', parameters),
    ]);
    const rows = await read<Row[]>(
      `select ${COLUMNS} from zhaiyao_private.summaries s
       where newest and seq > ${parameters.add(after, 'bigint')} and seq <= ${parameters.add(upTo, 'bigint')} and ${all(tests)}
       order by s.seq`,
      parameters.values,
    );
    return (await this.withCopies(rows, filter, read)).map((item) => ({ seq: String(item.seq), item }));
  }

  async revisions({ source, id }: PostKey): Promise<Revisions['items']> {
    return this.dataSource.query(
      `select text, summary, accepted_at from zhaiyao_private.revisions
       where source = $1 and post_id = $2 order by accepted_at desc limit ${MOST_REVISIONS}`,
      [source, id],
    );
  }

  trends(filter: Filter, signal?: AbortSignal): Promise<Trends> {
    return trendsOf(filter, cancellable(this.dataSource, signal));
  }

  private async withCopies(
    rows: Row[],
    filter: Filter & Pick<Search, 'allCopies'>,
    read: Read,
  ): Promise<Item[]> {
    if (rows.length === 0) return [];
    const parameters = new Parameters();
    const fingerprints = parameters.add([...new Set(rows.map(({ fingerprint }) => fingerprint))], 'text[]');
    const tests = opaque(rowTests({ ...filter, fingerprint: undefined }, 's', parameters));
    const most = MOST_COPIES[tests.length > 0 ? 'tested' : 'untested'];
    const groups = await read<{ wanted: string; seen: number; copies: number }[]>(
      `select wanted, counted.* from unnest(${fingerprints}) wanted, lateral (
         select count(*)::integer as seen, count(*) filter (where matches)::integer as copies from (
           select ${all(tests)} as matches from zhaiyao_private.summaries s
           where newest and fingerprint = wanted and ${all(inRange(filter, 's', parameters))}
           order by timeline_at desc limit ${filter.allCopies ? 'all' : most + 1}) copy) counted`,
      parameters.values,
    );
    const groupOf = new Map(groups.map((group) => [group.wanted, group]));
    return rows.map((row) => {
      const { seen, copies } = groupOf.get(row.fingerprint)!;
      return { ...row, copies: Math.max(1, copies), copies_truncated: !filter.allCopies && seen > most };
    });
  }
}
