import { type DynamicModule, Module } from '@nestjs/common';
import type { Logger } from 'pino';
import { LOG } from '#platform';
import { FeedRepository } from '#store';
import { FeedIntake } from './feed-intake.js';
import { FeedPoller } from './feed-poller.js';
import type { FeedSettings } from './settings.js';

@Module({})
export class FeedsModule {
  static register(settings: FeedSettings): DynamicModule {
    const useFactory = (feeds: FeedRepository, intake: FeedIntake, log: Logger): FeedPoller =>
      new FeedPoller(settings, feeds, intake, log);
    return {
      module: FeedsModule,
      providers: [FeedIntake, { provide: FeedPoller, useFactory, inject: [FeedRepository, FeedIntake, LOG] }],
    };
  }
}
