import { type DynamicModule, Module } from '@nestjs/common';
import { BatchListeners } from './batch.js';
import type { ChannelSettings } from './channels/settings.js';
import { MonitorLoop } from './monitor-loop.js';
import { MonitorService } from './monitor.service.js';
import { watchProviders } from './watches/providers.js';

@Module({})
export class MonitorModule {
  static register(settings: ChannelSettings): DynamicModule {
    return {
      module: MonitorModule,
      providers: [BatchListeners, MonitorService, MonitorLoop, ...watchProviders(settings)],
    };
  }
}
