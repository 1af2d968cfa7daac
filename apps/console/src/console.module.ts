import { type DynamicModule, Module } from '@nestjs/common';
import type { Tokens } from '#platform';
import { AccessController, TOKENS } from './access.controller.js';
import { ImportService } from './imports/import.service.js';
import { ImportsController } from './imports/imports.controller.js';
import { PageController } from './page.controller.js';
import { PreviewController } from './preview/preview.controller.js';
import { PreviewService } from './preview/preview.service.js';
import type { ModelSettings } from '#summarize';
import { SearchController } from './search/search.controller.js';
import { SummarizeController } from './preview/summarize.controller.js';
import { StreamController } from './stream/stream.controller.js';
import { SummaryStream } from './stream/summary-stream.js';

@Module({})
export class ConsoleModule {
  static register(settings: ModelSettings & { workers?: number }, tokens: Tokens = {}): DynamicModule {
    return {
      module: ConsoleModule,
      controllers: [
        PageController,
        ImportsController,
        AccessController,
        SearchController,
        StreamController,
        PreviewController,
        SummarizeController,
      ],
      providers: [
        SummaryStream,
        ImportService,
        { provide: TOKENS, useValue: tokens },
        { provide: PreviewService, useFactory: () => new PreviewService(settings) },
      ],
    };
  }
}
