import { type DynamicModule, Module } from '@nestjs/common';
import type { Logger } from 'pino';
import { Health } from './health.js';
import { Metrics } from './metrics.js';
import { LOG } from './tokens.js';

/** Gives every module the process's log, probes and metrics. */
@Module({})
export class PlatformModule {
  static register(log: Logger): DynamicModule {
    const providers = [{ provide: LOG, useValue: log }, Health, Metrics];
    return { module: PlatformModule, global: true, providers, exports: providers };
  }
}
