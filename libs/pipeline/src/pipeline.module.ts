import { type BeforeApplicationShutdown, type DynamicModule, Inject, Module } from '@nestjs/common';
import type { Bus } from '#bus';
import { BUS } from '#platform';
import { ConsumerOptions } from './consumer-options.js';
import { OperationsModule } from './operations/operations.module.js';
import { ReplaySignal } from './operations/replay-signal.js';
import { PoolRegistry } from './pool-registry.js';
import { PostIntake } from './post-intake.js';
import { StageRunner } from './stage-runner.js';
import { StageWatch } from './stage-watch.js';

/** Gives every module the bus and the stage loop. */
@Module({})
export class PipelineModule implements BeforeApplicationShutdown {
  constructor(@Inject(BUS) private readonly bus: Bus) {}

  static register(bus: Bus): DynamicModule {
    const providers = [
      { provide: BUS, useValue: bus },
      ConsumerOptions,
      PoolRegistry,
      PostIntake,
      ReplaySignal,
      StageRunner,
      StageWatch,
    ];
    return {
      module: PipelineModule,
      global: true,
      imports: [OperationsModule],
      providers,
      exports: [...providers, OperationsModule],
    };
  }

  /** The embedded log writes its last commits before TypeORM's module closes the database. */
  beforeApplicationShutdown(): Promise<void> {
    return this.bus.close();
  }
}
