import type { AlertItem } from '#contracts';
import type { Queryable } from '../queryable.js';
import { Parameters } from '../search/parameters.js';
import type { Query } from '../search/query.js';
import { queryTest } from '../search/query-conditions.js';

/** This many queries of the greatest size stay within a statement's limit on parameters. */
const QUERIES_AT_ONCE = 25;

export interface PostReference {
  source: string;
  post_id: string;
}

export interface AlertState extends Pick<AlertItem, 'story_id' | 'reason' | 'posts' | 'authors' | 'tone'> {
  id: string;
  watch_id: number;
  /** Whether the watch has been told that the story is denied. */
  denied: boolean;
  /** Whether it still waits for others, so that no channel has it yet. */
  gathering: boolean;
  /** The post to quote, then those that stand by. */
  quotes: PostReference[];
}

/** Raises alerts, within the transaction in which the monitor saves a batch. */
export class AlertRepository {
  constructor(private readonly transaction: Queryable) {}

  /** Until the transaction ends, none of these is removed, and none of their alerts is let go. */
  lockWatches(): Promise<{ id: number; name: string; query: string }[]> {
    return this.transaction.query(
      'select id, name, query from zhaiyao_private.watches order by id for share',
    );
  }

  /** For each post, whether each query matches it, and its place in the timeline. */
  async match(posts: PostReference[], queries: Query[]): Promise<{ time?: Date; hits: boolean[] }[]> {
    const matches = posts.map((): { time?: Date; hits: boolean[] } => ({ hits: [] }));
    for (let start = 0; start < queries.length; start += QUERIES_AT_ONCE) {
      const parameters = new Parameters();
      const keys = (['source', 'post_id'] as const).map((part) =>
        parameters.add(
          posts.map((post) => post[part]),
          'text[]',
        ),
      );
      const tests = queries
        .slice(start, start + QUERIES_AT_ONCE)
        .map((query) => queryTest(query, 's', parameters));
      const rows = await this.transaction.query<{ place: string; time: Date; hits: boolean[] }[]>(
        `select place, s.timeline_at as time, array[${tests.join(', ')}] as hits
         from unnest(${keys.join(', ')}) with ordinality as given (source, post_id, place), lateral (
           select * from zhaiyao_private.summaries
           where source = given.source and post_id = given.post_id and newest limit 1
         ) s`,
        parameters.values,
      );
      for (const { place, time, hits } of rows) {
        const match = matches[Number(place) - 1];
        match.time = time;
        hits.forEach((hit, index) => (match.hits[start + index] = hit));
      }
    }
    return matches;
  }

  /** The latest alert of each watch for each of these stories. */
  latest(storyIds: number[]): Promise<AlertState[]> {
    return this.transaction.query(
      `select distinct on (story_id, watch_id) id, watch_id, story_id, reason, posts, authors, tone, gathering,
         bool_or(denied) over (partition by story_id, watch_id) as denied,
         array(
           select json_build_object('source', source, 'post_id', post_id)
           from zhaiyao_private.alert_posts where alert_id = a.id order by rank
         ) as quotes
       from zhaiyao_private.alerts a where story_id = any ($1::integer[])
       order by story_id, watch_id, position desc`,
      [storyIds],
    );
  }

  /** Adds or amends alerts. Each new one waits in the outbox for each channel of its watch. */
  async save(alerts: AlertState[]): Promise<void> {
    await this.transaction.query(
      `with given as (
         select * from json_to_recordset($1::json) as given (id uuid, watch_id integer, story_id integer, reason text,
           posts integer, authors integer, tone text, denied boolean, gathering boolean, quotes json)
       ), gathered as (
         insert into zhaiyao_private.alerts (id, watch_id, story_id, reason, posts, authors, tone, denied)
         select id, watch_id, story_id, reason, posts, authors, tone, denied from given where gathering
         on conflict (id) do update set reason = excluded.reason, posts = excluded.posts, authors = excluded.authors,
           tone = excluded.tone, denied = excluded.denied, changed_at = now()
         returning id, watch_id
       ), queued as (
         insert into zhaiyao_private.deliveries (alert_id, channel)
         select gathered.id, unnest(w.channels) from gathered join zhaiyao_private.watches w on w.id = watch_id
         on conflict do nothing
       )
       insert into zhaiyao_private.alert_posts (alert_id, source, post_id, rank)
       select id, quote ->> 'source', quote ->> 'post_id', rank
       from given, json_array_elements(quotes) with ordinality as listed (quote, rank)
       on conflict (alert_id, source, post_id) do update set rank = excluded.rank`,
      [JSON.stringify(alerts)],
    );
  }

  async moveToStory(from: number, into: number): Promise<void> {
    await this.lockWatches();
    await this.transaction.query('update zhaiyao_private.alerts set story_id = $2 where story_id = $1', [
      from,
      into,
    ]);
  }
}
