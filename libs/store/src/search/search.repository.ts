import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { type Item, type PostKey, type Revisions, rowSchema, type Trends } from '#contracts';
import { cancellable, type Read } from '../cancellable.js';
import { storyOfRow } from '../stories/present-story.js';
import { all, inRange, narrowing, opaque, rowTests } from './conditions.js';
import type { Filter, Search, TimelinePosition } from './filter.js';
import { Parameters } from './parameters.js';

/** Up to this many posts with a search's terms are sorted. With more, walking the timeline fills a page sooner. */
const MOST_CANDIDATES = 2000;
export const MOST_COUNTED_POSTS = 100_000;
const MOST_REVISIONS = 20;
export const MOST_BUCKETS = 60;
const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
export const BUCKET_SECONDS = [
  MINUTE,
  5 * MINUTE,
  15 * MINUTE,
  HOUR,
  3 * HOUR,
  6 * HOUR,
  DAY,
  7 * DAY,
  30 * DAY,
  91 * DAY,
  365 * DAY,
];
// As in the views, a row that was stored without a title has its summary for one.
const EXPRESSIONS: Record<string, string> = {
  title: 'coalesce(s.title, s.summary)',
  story_id: storyOfRow('s'),
  // pg would give a bigint as a string.
  ...Object.fromEntries(['seq', 'reposts', 'comments', 'likes'].map((name) => [name, `s.${name}::float8`])),
};
const COLUMNS = `s.timeline_at, ${Object.keys(rowSchema.shape)
  .map((name) => `${EXPRESSIONS[name] ?? `s.${name}`} as ${name}`)
  .join(', ')}`;

type Row = Omit<Item, 'copies'> & { timeline_at: Date };

export interface Found {
  items: Item[];
  /** The cursor of the next page, if there is one. */
  next?: TimelinePosition;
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
    const parameters = new Parameters();
    const sql = await this.newestFirst(COLUMNS, { ...search, limit: search.limit + 1 }, parameters, read);
    const rows = await read<Row[]>(sql, parameters.values);
    const last = rows.length > search.limit ? rows[search.limit - 1] : undefined;
    return {
      items: await this.withCopies(rows.slice(0, search.limit), search, read),
      next: last && { time: last.timeline_at, seq: String(last.seq) },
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

  async trends(filter: Filter, signal?: AbortSignal): Promise<Trends> {
    const read = cancellable(this.dataSource, signal);
    const parameters = new Parameters();
    const selection = { ...filter, limit: MOST_COUNTED_POSTS };
    const matching = await this.newestFirst(
      's.timeline_at, s.posted_at, s.hashtags',
      selection,
      parameters,
      read,
    );
    const [trends] = await read<[Omit<Trends, 'truncated'>]>(
      `with matching as materialized (${matching}),
       span as (select count(*)::integer as posts, (count(*) - count(posted_at))::integer as undated,
         extract(epoch from max(posted_at) - min(posted_at)) as seconds from matching),
       bucket as materialized (
         select coalesce(min(size), ${BUCKET_SECONDS.at(-1)}) as size from span, unnest(array[${BUCKET_SECONDS.join()}]) size
         where size::bigint * ${MOST_BUCKETS} >= coalesce(seconds, 0))
       select posts, undated, size as bucket_seconds,
         (select coalesce(json_agg(bars order by start), '[]') from (
            select date_bin(make_interval(secs => size), timeline_at, '2001-01-01 00:00+08') as start, count(*) as posts
            from matching where posted_at is not null group by 1) bars) as timeline,
         (select coalesce(json_agg(top), '[]') from (
            select hashtag, count(*) as posts from matching, unnest(hashtags) hashtag
            group by 1 order by 2 desc, max(timeline_at) desc, 1 limit 10) top) as hashtags
       from span, bucket`,
      parameters.values,
    );
    const timeline = trends.timeline.map(({ start, posts }) => ({
      start: new Date(start).toISOString(),
      posts,
    }));
    return { ...trends, timeline, truncated: trends.posts === MOST_COUNTED_POSTS };
  }

  /** A query for the newest matching posts, which reads the index that reaches them soonest. */
  async newestFirst(columns: string, selection: Search, parameters: Parameters, read: Read): Promise<string> {
    const { hashtag, fingerprint, cursor, collapse, limit } = selection;
    const candidates = await this.candidates(selection, read);
    let from = 'zhaiyao_private.summaries s';
    let ordered = 's';
    const conditions = ['s.newest'];
    // OFFSET 0 keeps each of these joins a loop of look-ups by seq.
    const rowAt = (seq: string): string =>
      `lateral (select * from zhaiyao_private.summaries where seq = ${seq} offset 0) s`;
    if (candidates) {
      from = `unnest(${parameters.add(candidates, 'bigint[]')}) candidate, ${rowAt('candidate')}`;
    } else if (fingerprint) {
      conditions.push(`s.fingerprint = ${parameters.add(fingerprint, 'text')}`);
    } else if (hashtag) {
      [from, ordered] = [`zhaiyao_private.hashtags h, ${rowAt('h.seq')}`, 'h'];
      conditions.push(`h.hashtag = ${parameters.add(hashtag, 'text')}`);
    }
    conditions.push(...inRange(selection, ordered, parameters));
    if (cursor) {
      const position = `${parameters.add(cursor.time, 'timestamptz')}, ${parameters.add(cursor.seq, 'bigint')}`;
      conditions.push(`(${ordered}.timeline_at, ${ordered}.seq) < (${position})`);
    }
    const tests = rowTests(selection, 's', parameters);
    if (collapse) tests.push(this.hasNoLaterCopy(selection, parameters));
    return `select ${columns} from ${from} where ${all([...conditions, ...opaque(tests)])}
      order by ${ordered}.timeline_at desc, ${ordered}.seq desc limit ${parameters.add(limit, 'integer')}`;
  }

  /** Only a copy that matches too can stand for a post. */
  private hasNoLaterCopy(filter: Filter, parameters: Parameters): string {
    const tests = opaque([...inRange(filter, 'later', parameters), ...rowTests(filter, 'later', parameters)]);
    return `(select true from zhaiyao_private.summaries later
      where later.newest and later.fingerprint = s.fingerprint
        and (later.timeline_at, later.seq) > (s.timeline_at, s.seq) and ${all(tests)}
      order by later.timeline_at, later.seq limit 1) is null`;
  }

  /** The posts that the indexes offer for the filter, unless they are many. */
  private async candidates(filter: Filter, read: Read): Promise<string[] | undefined> {
    const parameters = new Parameters();
    const conditions = narrowing(filter, 's', parameters);
    if (conditions.length === 0) return undefined;
    const rows = await read<{ seq: string }[]>(
      `with found as materialized (select seq from zhaiyao_private.summaries s where newest and ${all(conditions)})
       select seq from found limit ${MOST_CANDIDATES + 1}`,
      parameters.values,
    );
    return rows.length > MOST_CANDIDATES ? undefined : rows.map(({ seq }) => seq);
  }

  private async withCopies(rows: Row[], filter: Filter, read: Read): Promise<Item[]> {
    if (rows.length === 0) return [];
    const parameters = new Parameters();
    const fingerprints = parameters.add([...new Set(rows.map(({ fingerprint }) => fingerprint))], 'text[]');
    const tests = opaque([...inRange(filter, 's', parameters), ...rowTests(filter, 's', parameters)]);
    const groups = await read<{ wanted: string; copies: number }[]>(
      `select wanted, (select count(*)::integer from zhaiyao_private.summaries s
         where newest and fingerprint = wanted and ${all(tests)}) as copies
       from unnest(${fingerprints}) wanted`,
      parameters.values,
    );
    const copies = new Map(groups.map((group) => [group.wanted, group.copies]));
    // eslint-disable-next-line @typescript-eslint/no-unused-vars -- this column is private
    return rows.map(({ timeline_at, ...row }) => ({ ...row, copies: copies.get(row.fingerprint) ?? 1 }));
  }
}
