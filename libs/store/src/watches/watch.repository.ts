import type { DataSource } from 'typeorm';
import type { Alert, Citation, Delivery, Watch } from '#contracts';
import type { Query } from '../search/query.js';
import { ITEM_COLUMNS, ITEM_JOINS, itemOf, type ItemRow } from './alert-items.js';
import { excerptOf } from './excerpt.js';
import { iso } from '../iso-time.js';

export type WatchDefinition = Pick<Watch, 'name' | 'query' | 'channels' | 'brief' | 'language'>;

export interface BriefPeriod {
  id: string;
  from: Date;
  to: Date;
}

const WATCH = `
  select name, query, channels, brief, language,
    ${iso('created_at')} as created_at, ${iso('next_brief_at')} as next_brief_at, raised.*
  from zhaiyao_private.watches w, lateral (
    select count(*)::integer as alerts, ${iso('max(raised_at)')} as alerted_at
    from zhaiyao_private.alerts where watch_id = w.id
  ) raised`;
const OWN_ID = '(select id from zhaiyao_private.watches where name = $1)';

// Beijing has no summer time, so its days are all 24 hours long.
const NEXT_BRIEF = `date_bin('24 hours', now(), ('2000-01-01 ' || $4::text || '+08')::timestamptz) + interval '24 hours'`;

/** Watches, and what they have raised. */
export class WatchRepository {
  constructor(private readonly dataSource: DataSource) {}

  list(): Promise<Watch[]> {
    return this.dataSource.query(`${WATCH} order by id`);
  }

  async find(name: string): Promise<Watch | undefined> {
    return (await this.dataSource.query<Watch[]>(`${WATCH} where name = $1`, [name])).at(0);
  }

  /** False if the name is taken and `replace` is not set. A replaced watch remembers what it has alerted. */
  async save(
    { name, query, channels, brief, language }: WatchDefinition,
    replace: boolean,
  ): Promise<boolean> {
    const saved = await this.dataSource.query<unknown[]>(
      `with saved as (
         insert into zhaiyao_private.watches as w (name, query, channels, brief, language, next_brief_at)
         values ($1, $2, $3, $4, $5, ${NEXT_BRIEF})
         on conflict (name) do update set query = $2, channels = $3, brief = $4, language = $5,
           next_brief_at = case when w.brief = $4 then w.next_brief_at else excluded.next_brief_at end
         where $6
         returning id
       ), unsent as (
         delete from zhaiyao_private.messages m using saved
         where m.watch_id = saved.id and m.state = 'waiting' and m.channel <> all ($3)
       ), unpacked as (
         delete from zhaiyao_private.deliveries d using zhaiyao_private.alerts a, saved
         where d.alert_id = a.id and a.watch_id = saved.id and d.message_id is null and d.channel <> all ($3)
       )
       select id from saved`,
      [name, query, channels, brief, language, replace],
    );
    return saved.length > 0;
  }

  async remove(name: string): Promise<void> {
    await this.dataSource.query('delete from zhaiyao_private.watches where name = $1', [name]);
  }

  /** Newest first. One that waits behind others shows the error of its channel. */
  async alerts(name: string, limit: number): Promise<Alert[]> {
    const rows = await this.dataSource.query<
      (ItemRow & { id: string; raised_at: string; deliveries: Delivery[] })[]
    >(
      `select a.id, ${ITEM_COLUMNS}, ${iso('a.raised_at')} as raised_at, array(
         select json_build_object('channel', d.channel, 'state', coalesce(m.state, 'waiting'),
           'error', case when m.attempts > 0 then m.error else c.error end)
         from zhaiyao_private.deliveries d
         left join zhaiyao_private.messages m on m.id = d.message_id
         left join zhaiyao_private.channels c on c.name = d.channel
         where d.alert_id = a.id order by d.channel
       ) as deliveries
       from (
         select * from zhaiyao_private.alerts where watch_id = ${OWN_ID} order by position desc limit $2
       ) a ${ITEM_JOINS}
       order by a.position desc`,
      [name, limit],
    );
    return rows.map(itemOf);
  }

  /** Where a post matches a query, if its title does not show that. */
  async excerpt(query: Query, { source, post_id: postId, title }: Citation): Promise<string | null> {
    const [post] = await this.dataSource.query<{ text: string }[]>(
      'select text from zhaiyao_private.summaries where source = $1 and post_id = $2 and newest',
      [source, postId],
    );
    return post ? excerptOf(query, title, post.text) : null;
  }

  /** The periods of its latest daily briefs. */
  briefs(name: string, limit: number): Promise<BriefPeriod[]> {
    return this.dataSource.query(
      `select id, from_time as "from", to_time as "to" from zhaiyao_private.briefs
       where watch_id = ${OWN_ID} order by to_time desc limit $2`,
      [name, limit],
    );
  }
}
