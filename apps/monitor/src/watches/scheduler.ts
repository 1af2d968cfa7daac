import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Logger } from 'pino';
import { MONITOR_FOLLOWER } from '#contracts';
import { LOG, messageOf } from '#platform';
import { ChannelRepository, FollowerRepository, ScheduleRepository } from '#store';
import type { Channel } from '../channels/channel.js';
import { LEASE_SECONDS, Sender } from './sender.js';

export const CHANNELS = Symbol('Channels');
const TICK_SECONDS = 1;
const TICKS_BETWEEN_SWEEPS = 60;
/** A brief lacks the posts that have no story yet, so it waits a while for a monitor that is far behind. */
const BRIEF_WAIT = { lag: 100, ticks: 600 };

/** Lets gathered alerts go, raises the daily briefs, and sends on each channel apart, so that none holds up another. */
@Injectable()
export class Scheduler implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private readonly sending = new Map<Channel, Promise<unknown>>();
  private running?: Promise<void>;
  private briefWaits = 0;

  constructor(
    @Inject(CHANNELS) private readonly own: Channel[],
    private readonly channels: ChannelRepository,
    private readonly schedule: ScheduleRepository,
    private readonly followers: FollowerRepository,
    private readonly sender: Sender,
    @Inject(LOG) private readonly log: Logger,
  ) {
    setMaxListeners(own.length + 1, this.stopping.signal);
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.channels.start(this.own, LEASE_SECONDS);
    this.running = this.run();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async run(): Promise<void> {
    for (let tick = 1; !this.stopping.signal.aborted; tick++) {
      await this.tick(tick % TICKS_BETWEEN_SWEEPS === 0).catch(async (error) => {
        this.log.warn(`cannot read the outbox: ${messageOf(error)}`);
        await this.pause(5 * TICK_SECONDS);
      });
      await this.pause(TICK_SECONDS);
    }
    await Promise.all(this.sending.values());
  }

  private async tick(sweep: boolean): Promise<void> {
    let due = await this.schedule.due();
    if (due.alerts) await this.schedule.releaseGathered();
    if (due.briefs) await this.raiseBriefs();
    if (due.alerts || due.briefs) due = await this.schedule.due();
    for (const channel of this.own) {
      if (!due.channels.includes(channel.name) || this.sending.has(channel)) continue;
      const sending = this.drain(channel)
        .catch((error) =>
          this.log.warn({ channel: channel.name }, `cannot use the outbox: ${messageOf(error)}`),
        )
        .then(() => this.sending.delete(channel));
      this.sending.set(channel, sending);
    }
    if (!sweep) return;
    await this.schedule.sweep();
    // Another replica may have started without one of these.
    await this.channels.offer(this.own);
  }

  private async raiseBriefs(): Promise<void> {
    const isBehind = (await this.followers.lag(MONITOR_FOLLOWER)) > BRIEF_WAIT.lag;
    if (isBehind && this.briefWaits++ < BRIEF_WAIT.ticks) return;
    await this.schedule.raiseBriefs();
    this.briefWaits = 0;
  }

  private async drain(channel: Channel): Promise<void> {
    while (!this.stopping.signal.aborted && (await this.sender.sendNext(channel)))
      await this.pause(channel.intervalSeconds);
  }

  private pause(seconds: number): Promise<void> {
    return sleep(seconds * 1000, undefined, { signal: this.stopping.signal }).catch(() => undefined);
  }
}
