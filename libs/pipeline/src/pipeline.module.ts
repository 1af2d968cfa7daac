import { type DynamicModule, Module } from '@nestjs/common';
import type { Logger } from 'pino';
import { DataSource } from 'typeorm';
import type { Bus } from '#bus';
import { DeadLetterRepository, PostRepository, ReplayRepository, SummaryRepository } from '#store';
import { BUS, Health, LOG, Metrics } from '#platform';
import { DeadLettersController } from './operations/dead-letters.controller.js';
import { PostStateController } from './operations/post-state.controller.js';
import { ReplaySignal } from './operations/replay-signal.js';
import { ReplaysController } from './operations/replays.controller.js';
import { StatusController } from './operations/status.controller.js';
import { StatusService } from './operations/status.service.js';
import { PoolRegistry } from './pool-registry.js';
import { StageRunner } from './stage-runner.js';
import { ConsumerOptions } from './consumer-options.js';

/** What is open before any app starts, and closes after the last has stopped. */
export interface Connections {
  bus: Bus;
  dataSource: DataSource;
  log: Logger;
}

/** What every process has, whichever apps it runs: the bus, the store, metrics, and the routes for operators. */
@Module({ controllers: [StatusController, PostStateController, DeadLettersController, ReplaysController] })
export class PipelineModule {
  static register({ bus, dataSource, log }: Connections): DynamicModule {
    const providers = [
      { provide: BUS, useValue: bus },
      { provide: LOG, useValue: log },
      { provide: DataSource, useValue: dataSource },
      ...[DeadLetterRepository, PostRepository, ReplayRepository, SummaryRepository].map((Repository) => ({
        provide: Repository,
        useValue: new Repository(dataSource),
      })),
      Health,
      Metrics,
      PoolRegistry,
      ReplaySignal,
      StageRunner,
      StatusService,
      ConsumerOptions,
    ];
    return { module: PipelineModule, global: true, providers, exports: providers };
  }
}
