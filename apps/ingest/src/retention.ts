import { setTimeout } from 'node:timers/promises';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import type { Logger } from 'pino';
import { messageOf } from '#platform';
import type { DeletionRepository } from '#store';

const LONGEST_PAUSE_MS = 60_000;

/** Deletes each post once it has been kept for so many seconds. Replicas may do so side by side. */
export class Retention implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stop = new AbortController();
  private running: Promise<void> | undefined;

  constructor(
    private readonly seconds: number | undefined,
    private readonly deletions: DeletionRepository,
    private readonly log: Logger,
  ) {}

  onApplicationBootstrap(): void {
    if (this.seconds) this.running = this.run(this.seconds);
  }

  async onModuleDestroy(): Promise<void> {
    this.stop.abort();
    await this.running;
  }

  private async run(seconds: number): Promise<void> {
    const { signal } = this.stop;
    while (!signal.aborted) {
      try {
        const posts = await this.deletions.delete(await this.deletions.expired(seconds));
        if (posts > 0) {
          this.log.info({ posts }, 'deleted posts that are older than --keep');
          continue;
        }
      } catch (error) {
        this.log.warn({ reason: messageOf(error) }, 'old posts cannot be deleted for now');
      }
      await setTimeout(Math.min(LONGEST_PAUSE_MS, seconds * 250), undefined, { signal }).catch(
        () => undefined,
      );
    }
  }
}
