import { type DynamicModule, Module } from '@nestjs/common';
import { IngestService } from './ingest.service.js';
import { PostsController } from './posts.controller.js';
import { ReplayPump } from './replay/replay-pump.js';

@Module({ controllers: [PostsController], providers: [IngestService, ReplayPump], exports: [IngestService] })
export class IngestModule {
  static register(): DynamicModule {
    return { module: IngestModule, global: true };
  }
}
