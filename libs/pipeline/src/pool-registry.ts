import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { Logger } from 'pino';
import type { Stage } from '#contracts';
import type { PostPool } from '#summarize';
import type { PoolSettings } from '#workers';
import { Health, LOG, Metrics } from '#platform';
import { ConsumerOptions } from './consumer-options.js';

/** Ties the inference pools of a process to its metrics, log, probes and consumers, and closes them last. */
@Injectable()
export class PoolRegistry implements OnApplicationShutdown {
  /** Workers that were lost since this process started. */
  replacedWorkers = 0;
  private readonly pools: PostPool[] = [];

  constructor(
    @Inject(LOG) private readonly log: Logger,
    private readonly metrics: Metrics,
    private readonly health: Health,
    private readonly consumerOptions: ConsumerOptions,
  ) {}

  reportersFor(stage: Stage): Pick<PoolSettings, 'onBatch' | 'onWarning' | 'onWorkerLost'> {
    return {
      onBatch: (report) => this.metrics.recordBatch(stage, report),
      onWarning: (message) => this.log.warn({ stage }, message),
      onWorkerLost: (reason) => {
        this.replacedWorkers++;
        this.metrics.replacedWorkers.inc({ stage, reason });
      },
    };
  }

  keep(stage: Stage, pool: PostPool, running: { model: string; engine: string }): void {
    this.pools.push(pool);
    this.health.watch(stage, pool);
    this.consumerOptions.keepUnderWay(stage, pool.capacity);
    const labels = { stage, ...running, device: pool.device };
    this.metrics.model.set(labels, 1);
    this.log.info({ ...labels, workers: pool.pids }, `the ${stage} is ready`);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(this.pools.map((pool) => pool.close()));
  }
}
