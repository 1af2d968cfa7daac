import { Module } from '@nestjs/common';
import { BriefController } from './brief.controller.js';
import { BriefService } from './brief.service.js';
import { ChannelMetrics } from './channel-metrics.js';
import { WatchService } from './watch.service.js';
import { WatchesController } from './watches.controller.js';

@Module({
  controllers: [WatchesController, BriefController],
  providers: [BriefService, ChannelMetrics, WatchService],
  exports: [BriefService],
})
export class WatchesModule {}
