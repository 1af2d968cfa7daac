import { setTimeout } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Logger } from 'pino';
import { Health, LOG, messageOf } from '#platform';
import { isUnreachable } from '#store';
import { BATCH_ROWS, MonitorService } from './monitor.service.js';

/** Rows gather meanwhile, which is cheaper. But live posts wait while a batch has the embedded database, so not for long. */
const PAUSE_MS = 400;
const FAILURE_PAUSE_MS = 3000;

/** Runs the monitor for as long as the process does. */
@Injectable()
export class MonitorLoop implements OnApplicationBootstrap, OnModuleDestroy {
  failure: Error | undefined;
  private readonly stop = new AbortController();
  private running: Promise<void> | undefined;

  constructor(
    @Inject(LOG) private readonly log: Logger,
    private readonly monitor: MonitorService,
    health: Health,
  ) {
    health.watch('monitor', this);
  }

  onApplicationBootstrap(): void {
    this.running = this.run();
  }

  async onModuleDestroy(): Promise<void> {
    this.stop.abort();
    await this.running;
    // The lease runs out by itself if the database is away.
    await this.monitor.release().catch(() => undefined);
  }

  private async run(): Promise<void> {
    const { signal } = this.stop;
    while (!signal.aborted) await setTimeout(await this.step(), undefined, { signal }).catch(() => undefined);
  }

  /** Returns how long to pause. */
  private async step(): Promise<number> {
    try {
      const changes = await this.monitor.step();
      this.failure = undefined;
      return changes >= BATCH_ROWS ? 0 : PAUSE_MS;
    } catch (error) {
      // The probes tell of an absent database themselves, and a restart would not bring it back.
      this.failure = isUnreachable(error) ? undefined : (error as Error);
      this.log.warn({ reason: messageOf(error) }, 'the monitor is held up');
      return FAILURE_PAUSE_MS;
    }
  }
}
