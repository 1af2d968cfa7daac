import type { DataSource } from 'typeorm';
import type { Channel } from '#contracts';
import { iso } from '../iso-time.js';

const UNLISTED = 'the monitor was started without this channel: give it --channel, or change the watch';

type Named = Pick<Channel, 'name' | 'kind'>;

/** The names and health of the monitor's channels, by which the other apps know them. */
export class ChannelRepository {
  constructor(private readonly dataSource: DataSource) {}

  /** At a monitor's start: other channels are no longer offered, and what waits is tried again soon. */
  async start(channels: Named[], leaseSeconds: number): Promise<void> {
    const names = channels.map(({ name }) => name);
    await this.dataSource.query(
      `update zhaiyao_private.channels
       set listed = name = any ($1::text[]), busy_until = least(busy_until, now() + make_interval(secs => $2))`,
      [names, leaseSeconds],
    );
    await this.dataSource.query(
      `update zhaiyao_private.messages set due_at = now() where state = 'waiting' and channel = any ($1::text[])`,
      [names],
    );
    await this.offer(channels);
  }

  async offer(channels: Named[]): Promise<void> {
    await this.dataSource.query(
      `insert into zhaiyao_private.channels (name, kind)
       select name, kind from json_to_recordset($1::json) as given (name text, kind text)
       except select name, kind from zhaiyao_private.channels where listed
       on conflict (name) do update set kind = excluded.kind, listed = true`,
      [JSON.stringify(channels.map(({ name, kind }) => ({ name, kind })))],
    );
  }

  async offered(): Promise<string[]> {
    const rows = await this.dataSource.query<Named[]>(
      'select name from zhaiyao_private.channels where listed order by name',
    );
    return rows.map(({ name }) => name);
  }

  /** Whether the caller may now send one message. */
  async lease(name: string, seconds: number): Promise<boolean> {
    const [, leased] = await this.dataSource.query<[unknown, number]>(
      `update zhaiyao_private.channels set busy_until = now() + make_interval(secs => $2)
       where name = $1 and busy_until <= now()`,
      [name, seconds],
    );
    return leased > 0;
  }

  /** Ends the lease after a pause. `error` is null after a message was taken, and left out if none was tried. */
  async release(name: string, pauseSeconds: number, error?: string | null): Promise<void> {
    await this.dataSource.query(
      `update zhaiyao_private.channels set busy_until = now() + make_interval(secs => $2),
         failures = case when $3 then 0 else failures + ($4::text is not null)::integer end,
         error = case when $3 then null else coalesce($4, error) end,
         sent_at = case when $3 then now() else sent_at end
       where name = $1`,
      [name, pauseSeconds, error === null, error ?? null],
    );
  }

  /** The offered channels, and any that a watch still names. */
  health(): Promise<Channel[]> {
    return this.dataSource.query(
      `select name, kind,
         ((select count(*) from zhaiyao_private.deliveries where message_id is null and channel = c.name)
           + (select coalesce(sum(case when type = 'brief' then 1
               else (select count(*) from zhaiyao_private.deliveries where message_id = m.id) end), 0)
             from zhaiyao_private.messages m where channel = c.name and state = 'waiting'))::integer as waiting,
         failures,
         (select count(*)::integer from zhaiyao_private.messages where channel = c.name and state = 'failed'
           and type <> 'test' and due_at > now() - interval '7 days') as given_up,
         case when listed then error else $1 end as error, ${iso('sent_at')} as sent_at
       from zhaiyao_private.channels c
       where listed or exists (select from zhaiyao_private.watches where c.name = any (channels))
       order by name`,
      [UNLISTED],
    );
  }
}
