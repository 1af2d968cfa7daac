import { type DynamicModule, Module } from '@nestjs/common';
import { FeedsModule } from './feeds/feeds.module.js';
import type { FeedSettings } from './feeds/settings.js';
import { IngestService } from './ingest.service.js';
import { PostsController } from './posts.controller.js';
import { ReplayPump } from './replay/replay-pump.js';

@Module({ controllers: [PostsController], providers: [IngestService, ReplayPump], exports: [IngestService] })
export class IngestModule {
  static register(settings: FeedSettings): DynamicModule {
    return { module: IngestModule, global: true, imports: [FeedsModule.register(settings)] };
  }
}
