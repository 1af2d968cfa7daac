import { setTimeout } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Logger } from 'pino';
import type { Bus } from '#bus';
import { encodePost, INPUT_TOPICS } from '#contracts';
import { BUS, LOG, messageOf } from '#platform';
import { LostPostsRepository } from '#store';

const PAUSE_MS = 5000;

/** Sends the posts in flight again once the bus has lost messages. Those that were not lost are mere repeats. */
@Injectable()
export class LostPosts implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private running?: Promise<void>;

  constructor(
    @Inject(BUS) private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
    private readonly lost: LostPostsRepository,
  ) {}

  onApplicationBootstrap(): void {
    this.running = this.run();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async run(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      try {
        await this.recover(signal);
      } catch (error) {
        // The bus refuses them until the stage is back, as `status` says.
        this.log.debug({ reason: messageOf(error) }, 'lost posts cannot be sent again for now');
      }
      await setTimeout(PAUSE_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  private async recover(signal: AbortSignal): Promise<void> {
    const topic = INPUT_TOPICS.segmenter.live;
    const posts = await this.lost.recover(async (sendings) => {
      signal.throwIfAborted();
      await this.bus.publish(topic, sendings.map(encodePost));
    });
    if (posts > 0) this.log.warn({ posts }, 'Kafka lost messages, so the posts in flight were sent again');
  }
}
