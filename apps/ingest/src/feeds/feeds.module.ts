import { type DynamicModule, Module } from '@nestjs/common';
import type { Logger } from 'pino';
import { LOG } from '#platform';
import { FeedRepository } from '#store';
import { PostIntake } from '#pipeline';
import { FeedPoller } from './feed-poller.js';
import type { FeedSettings } from './settings.js';

@Module({})
export class FeedsModule {
  static register(settings: FeedSettings): DynamicModule {
    const useFactory = (feeds: FeedRepository, ingest: PostIntake, log: Logger): FeedPoller =>
      new FeedPoller(settings, feeds, ingest, log);
    return {
      module: FeedsModule,
      providers: [{ provide: FeedPoller, useFactory, inject: [FeedRepository, PostIntake, LOG] }],
    };
  }
}
