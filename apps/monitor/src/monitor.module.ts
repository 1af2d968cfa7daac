import { type DynamicModule, Module } from '@nestjs/common';
import { BatchListeners } from './batch.js';

@Module({})
export class MonitorModule {
  static register(): DynamicModule {
    return { module: MonitorModule, providers: [BatchListeners] };
  }
}
