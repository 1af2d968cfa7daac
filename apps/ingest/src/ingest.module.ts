import { type DynamicModule, Module } from '@nestjs/common';
import type { Logger } from 'pino';
import { LOG } from '#platform';
import { DeletionRepository } from '#store';
import { FeedsModule } from './feeds/feeds.module.js';
import { PostsController } from './posts.controller.js';
import { LostPosts } from './lost-posts.js';
import { ReplayPump } from './replay/replay-pump.js';
import { Retention } from './retention.js';
import type { IngestSettings } from './settings.js';

@Module({ controllers: [PostsController], providers: [LostPosts, ReplayPump] })
export class IngestModule {
  static register(settings: IngestSettings): DynamicModule {
    const useFactory = (deletions: DeletionRepository, log: Logger): Retention =>
      new Retention(settings.keep, deletions, log);
    return {
      module: IngestModule,
      imports: [FeedsModule.register(settings)],
      providers: [{ provide: Retention, inject: [DeletionRepository, LOG], useFactory }],
    };
  }
}
