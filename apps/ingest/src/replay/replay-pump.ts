import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Logger } from 'pino';
import { type Bus, BusUnavailableError } from '#bus';
import { encodePost, INPUT_TOPICS } from '#contracts';
import { ReplaySignal, StatusService } from '#pipeline';
import { BUS, LOG, messageOf } from '#platform';
import { isUnreachable, type LeasedReplay, ReplayRepository } from '#store';
import { type ReplayPage, storedPages, topicPages } from './replay-pages.js';

/** Replayed posts on the bus at once: enough to keep the summarizers busy, and few enough to pause soon. */
const WINDOW = 1000;
const BUSY_PAUSE_MS = 250;
const IDLE_PAUSE_MS = 3000;

/** Feeds running replays to the replay topics, one at a time, and records how far each has come. */
@Injectable()
export class ReplayPump implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly holder = randomUUID();
  private alarm = new AbortController();
  private stopped = false;
  private running: Promise<void> | undefined;

  constructor(
    @Inject(BUS) private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
    private readonly replays: ReplayRepository,
    private readonly statuses: StatusService,
    signal: ReplaySignal,
  ) {
    signal.on('started', () => this.alarm.abort());
  }

  onApplicationBootstrap(): void {
    this.running = this.runAll();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    this.alarm.abort();
    await this.running;
  }

  private async runAll(): Promise<void> {
    while (!this.stopped) {
      this.alarm = new AbortController();
      try {
        const replay = await this.replays.lease(this.holder);
        if (replay) {
          await this.run(replay).catch((error) => this.failUnlessPassing(replay, error));
          continue;
        }
      } catch (error) {
        this.log.warn({ reason: messageOf(error) }, 'replays are held up');
      }
      await setTimeout(IDLE_PAUSE_MS, undefined, { signal: this.alarm.signal }).catch(() => undefined);
    }
  }

  private async run(start: LeasedReplay): Promise<void> {
    const replay = { ...start };
    const { model = null, trial, kafka_topic: topic } = replay.request;
    const tag = { id: replay.id, model, trial, stored: !topic };
    for await (const { posts, covered, unreadable, remaining, position } of this.pagesOf(start)) {
      if (!(await this.waitForLag(replay, WINDOW))) return;
      const messages = posts.map((sending) => encodePost({ ...sending, replay: tag }));
      await this.bus.publish(INPUT_TOPICS.segmenter.replay, messages);
      const sent = replay.sent + covered;
      const changes = { sent, position, total: sent + remaining, unreadable: replay.unreadable + unreadable };
      await this.replays.advance(replay, changes);
      Object.assign(replay, changes);
    }
    if (!(await this.waitForLag(replay, 0))) return;
    await this.replays.advance(replay, {
      state: 'done',
      total: replay.sent,
      done: replay.sent,
      position: null,
    });
    this.log.info({ replay: replay.id, posts: replay.sent }, 'finished a replay');
  }

  private pagesOf(replay: LeasedReplay): AsyncGenerator<ReplayPage> {
    return replay.request.kafka_topic ? topicPages(this.bus, replay) : storedPages(this.replays, replay);
  }

  /** Keeps the lease and the progress fresh while it waits. False when the replay is no longer ours to go on with. */
  private async waitForLag(replay: LeasedReplay, most: number): Promise<boolean> {
    while (!this.stopped) {
      const leased = await this.replays.lease(this.holder);
      if (leased?.id !== replay.id || leased.sent !== replay.sent) return false;
      const lag = Object.values(await this.statuses.lag('replay')).reduce((sum, messages) => sum + messages);
      if (replay.sent - lag > leased.done) await this.replays.advance(replay, { done: replay.sent - lag });
      if (lag <= most) return true;
      await setTimeout(BUSY_PAUSE_MS);
    }
    return false;
  }

  private async failUnlessPassing({ id }: LeasedReplay, error: unknown): Promise<void> {
    if (error instanceof BusUnavailableError || isUnreachable(error)) throw error;
    await this.replays.fail(id, messageOf(error));
    this.log.error({ replay: id, reason: messageOf(error) }, 'a replay failed');
  }
}
