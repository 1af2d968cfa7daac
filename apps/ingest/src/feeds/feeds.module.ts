import { type DynamicModule, Module } from '@nestjs/common';
import type { Logger } from 'pino';
import { DataSource } from 'typeorm';
import { LOG } from '#platform';
import { FeedEntity } from '#store';
import { IngestService } from '../ingest.service.js';
import { FeedPoller } from './feed-poller.js';
import type { FeedSettings } from './settings.js';

@Module({})
export class FeedsModule {
  static register(settings: FeedSettings): DynamicModule {
    const useFactory = (dataSource: DataSource, ingest: IngestService, log: Logger): FeedPoller =>
      new FeedPoller(settings, dataSource.getRepository(FeedEntity), ingest, log);
    return {
      module: FeedsModule,
      providers: [{ provide: FeedPoller, useFactory, inject: [DataSource, IngestService, LOG] }],
    };
  }
}
