import type { DataSource } from 'typeorm';
import { GIVE_UP_AFTER, PACKABLE } from './outbox.repository.js';

/** Alerts go once none has come for a while, or the first has waited long enough. */
const GATHERED = `
  select watch_id from zhaiyao_private.alerts where gathering group by watch_id
  having max(changed_at) <= now() - interval '5 seconds' or min(raised_at) <= now() - interval '25 seconds'`;
const KEEP_MESSAGES = '30 days';

export interface DueWork {
  alerts: boolean;
  briefs: boolean;
  /** Those that have something to send, and may send now. */
  channels: string[];
}

/** What the passing of time asks of the monitor. Each step is one statement, so any replica may take it. */
export class ScheduleRepository {
  constructor(private readonly dataSource: DataSource) {}

  async due(): Promise<DueWork> {
    const [due] = await this.dataSource.query<[DueWork]>(
      `select exists (${GATHERED}) as alerts,
         exists (select from zhaiyao_private.watches where next_brief_at <= now()) as briefs,
         array(
           select name from zhaiyao_private.channels c where busy_until <= now() and (
             exists (select from zhaiyao_private.messages where channel = c.name and state = 'waiting' and due_at <= now())
             or exists (select from ${PACKABLE} and d.channel = c.name))
         ) as channels`,
    );
    return due;
  }

  /** The lock waits for a batch that may be amending these alerts. */
  async releaseGathered(): Promise<void> {
    await this.dataSource.query(
      `update zhaiyao_private.alerts set gathering = false where gathering and watch_id = any (array(
         select id from zhaiyao_private.watches where id in (${GATHERED}) order by id for no key update))`,
    );
  }

  /** Days that the monitor missed go into one brief. */
  async raiseBriefs(): Promise<void> {
    await this.dataSource.query(
      `with due as (
         select id, channels, next_brief_at - interval '24 hours' as from_time,
           date_bin('24 hours', now(), next_brief_at) as to_time
         from zhaiyao_private.watches where next_brief_at <= now() order by id for no key update
       ), moved as (
         update zhaiyao_private.watches w set next_brief_at = to_time + interval '24 hours' from due where w.id = due.id
       ), raised as (
         insert into zhaiyao_private.briefs (watch_id, from_time, to_time) select id, from_time, to_time from due
         on conflict do nothing returning id, watch_id
       )
       insert into zhaiyao_private.messages (watch_id, channel, type, brief_id)
       select watch_id, unnest(channels), 'brief', raised.id from raised join due on due.id = watch_id`,
    );
  }

  /** Gives up on messages that no attempt got through, and forgets old ones. Alerts stay as long as their posts. */
  async sweep(): Promise<void> {
    await this.dataSource.query(
      `update zhaiyao_private.messages set state = 'failed', due_at = now()
       where state = 'waiting' and attempts > 0 and created_at < now() - interval '${GIVE_UP_AFTER}'`,
    );
    await this.dataSource.query(
      `delete from zhaiyao_private.messages where state <> 'waiting' and created_at < now() - interval '${KEEP_MESSAGES}'`,
    );
  }
}
