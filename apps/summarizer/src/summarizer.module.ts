import { type DynamicModule, Module } from '@nestjs/common';
import { openSummarizerPool, type SummarizerPool } from '#summarize';
import { PoolRegistry } from '#pipeline';
import { SummariesTopic } from './summaries-topic.js';
import { SummarizerController } from './summarizer.controller.js';
import { SUMMARIZER_POOL, SummarizerService } from './summarizer.service.js';

@Module({ controllers: [SummarizerController], providers: [SummarizerService, SummariesTopic] })
export class SummarizerModule {
  static register(settings: Parameters<typeof openSummarizerPool>[0]): DynamicModule {
    const useFactory = async (pools: PoolRegistry): Promise<SummarizerPool> => {
      const pool = await openSummarizerPool({ ...settings, ...pools.reportersFor('summarizer') });
      pools.keep('summarizer', pool, { model: pool.model.version, engine: settings.engine });
      return pool;
    };
    return {
      module: SummarizerModule,
      providers: [{ provide: SUMMARIZER_POOL, inject: [PoolRegistry], useFactory }],
    };
  }
}
