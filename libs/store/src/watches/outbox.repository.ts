import type { DataSource } from 'typeorm';
import type { AlertItem, Delivery, Language } from '#contracts';
import { ITEM_COLUMNS, ITEM_JOINS, itemOf, type ItemRow } from './alert-items.js';

export const GIVE_UP_AFTER = '7 days';
const MOST_ALERTS = 500;

/**
 * The alerts `a` that a new message may take. While a watch's last message is failing they collect behind it, to go
 * as one; but only for a time, since the receiver may be choking on that message alone.
 */
export const PACKABLE = `
  zhaiyao_private.deliveries d join zhaiyao_private.alerts a on a.id = d.alert_id
  where d.message_id is null and not a.gathering and not exists (
    select from zhaiyao_private.messages
    where channel = d.channel and state = 'waiting' and watch_id = a.watch_id and type = 'alerts'
      and created_at > now() - interval '15 minutes')`;

export type WaitingMessage = {
  id: string;
  watch: string;
  query: string;
  language: Language;
  attempts: number;
} & ({ type: 'alerts' | 'test' } | { type: 'brief'; from: Date; to: Date });

export interface Attempt extends Pick<Delivery, 'state' | 'error'> {
  /** For one that still waits, the time until the next. */
  retrySeconds?: number;
}

/** The messages that wait for each channel. A sender holds the channel's lease while it calls these. */
export class OutboxRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** The message to try now. If none is due, alerts that wait are put in a new one. */
  async next(channel: string): Promise<WaitingMessage | undefined> {
    const due = await this.firstDue(channel);
    if (due) return due;
    await this.dataSource.query(
      `with packable as (select a.id, a.watch_id, a.position from ${PACKABLE} and d.channel = $1),
       message as (
         insert into zhaiyao_private.messages (watch_id, channel, type)
         select watch_id, $1, 'alerts' from packable order by position limit 1 returning id, watch_id
       )
       update zhaiyao_private.deliveries set message_id = (select id from message)
       where channel = $1 and message_id is null and alert_id in (
         select packable.id from packable join message using (watch_id) order by position limit ${MOST_ALERTS})`,
      [channel],
    );
    return this.firstDue(channel);
  }

  /** The latest alert of each story in a message: denials, then the stories with the most authors. */
  async items(messageId: string): Promise<AlertItem[]> {
    const rows = await this.dataSource.query<ItemRow[]>(
      `select ${ITEM_COLUMNS} from (
         select distinct on (story_id) alerts.*
         from zhaiyao_private.deliveries join zhaiyao_private.alerts on id = alert_id
         where message_id = $1 order by story_id, reason = 'denial' desc, position desc
       ) a ${ITEM_JOINS}
       order by a.reason = 'denial' desc, a.authors desc, a.position`,
      [messageId],
    );
    return rows.map(itemOf);
  }

  /** Takes these stories' alerts out of a message, for a later one. */
  async postpone(messageId: string, storyIds: number[]): Promise<void> {
    await this.dataSource.query(
      `update zhaiyao_private.deliveries set message_id = null from zhaiyao_private.alerts
       where message_id = $1 and id = alert_id and story_id = any ($2::integer[])`,
      [messageId, storyIds],
    );
  }

  async record(messageId: string, { state, error, retrySeconds = 0 }: Attempt): Promise<void> {
    await this.dataSource.query(
      `update zhaiyao_private.messages
       set state = $2, error = $3, attempts = attempts + 1, due_at = now() + make_interval(secs => $4) where id = $1`,
      [messageId, state, error, retrySeconds],
    );
  }

  async discard(messageIds: string[]): Promise<void> {
    await this.dataSource.query('delete from zhaiyao_private.messages where id = any ($1::uuid[])', [
      messageIds,
    ]);
  }

  /** Asks whichever monitor holds these channels for a test message. Gives the messages' ids. */
  async requestTests(watch: string, channels: string[]): Promise<string[]> {
    const rows = await this.dataSource.query<{ id: string }[]>(
      `insert into zhaiyao_private.messages (watch_id, channel, type)
       select id, unnest($2::text[]), 'test' from zhaiyao_private.watches where name = $1 returning id`,
      [watch, channels],
    );
    return rows.map(({ id }) => id);
  }

  outcomes(messageIds: string[]): Promise<Delivery[]> {
    return this.dataSource.query(
      'select channel, state, error from zhaiyao_private.messages where id = any ($1::uuid[])',
      [messageIds],
    );
  }

  private async firstDue(channel: string): Promise<WaitingMessage | undefined> {
    const rows = await this.dataSource.query<WaitingMessage[]>(
      `select m.id, m.type, m.attempts, w.name as watch, w.query, w.language, b.from_time as "from", b.to_time as "to"
       from zhaiyao_private.messages m
       join zhaiyao_private.watches w on w.id = m.watch_id
       left join zhaiyao_private.briefs b on b.id = m.brief_id
       where m.channel = $1 and m.state = 'waiting' and m.due_at <= now()
       order by m.type <> 'test', m.created_at limit 1`,
      [channel],
    );
    return rows.at(0);
  }
}
