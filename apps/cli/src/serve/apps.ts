import type { DynamicModule } from '@nestjs/common';
import type { AppName, ServeSettings } from './settings.js';

/** A process loads only the apps that it runs. Engines get only their own settings, which cross to child processes. */
export async function modulesOf(app: AppName, settings: ServeSettings): Promise<DynamicModule[]> {
  const { model, engine, device, beam, selector, bert, pkuseg, workers, threads, batchTokens } = settings;
  switch (app) {
    case 'ingest': {
      const { IngestModule } = await import('#apps/ingest/src/ingest.module.js');
      const { FeedsModule } = await import('#apps/ingest/src/feeds/feeds.module.js');
      return [IngestModule.register(), FeedsModule.register(settings)];
    }
    case 'segmenter': {
      const { SegmenterModule } = await import('#apps/segmenter/src/segmenter.module.js');
      return [SegmenterModule.register({ pkuseg })];
    }
    case 'selector': {
      const { SelectorModule } = await import('#apps/selector/src/selector.module.js');
      return [SelectorModule.register({ model, engine, device, selector, bert })];
    }
    case 'summarizer': {
      const { SummarizerModule } = await import('#apps/summarizer/src/summarizer.module.js');
      return [SummarizerModule.register({ model, engine, device, beam, workers, threads, batchTokens })];
    }
    case 'console': {
      const { ConsoleModule } = await import('#apps/console/src/console.module.js');
      return [ConsoleModule.register({ model, engine, device, beam, selector, bert, pkuseg })];
    }
  }
}
