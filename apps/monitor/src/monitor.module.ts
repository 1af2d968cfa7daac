import { type DynamicModule, Module } from '@nestjs/common';
import { BatchListeners } from './batch.js';
import { MonitorLoop } from './monitor-loop.js';
import { MonitorService } from './monitor.service.js';

@Module({})
export class MonitorModule {
  static register(): DynamicModule {
    return { module: MonitorModule, providers: [BatchListeners, MonitorService, MonitorLoop] };
  }
}
