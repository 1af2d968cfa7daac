import { Module } from '@nestjs/common';
import { DeadLettersController } from './dead-letters.controller.js';
import { DeletionsController } from './deletions.controller.js';
import { PostStateController } from './post-state.controller.js';
import { ReplaysController } from './replays.controller.js';
import { StatusController } from './status.controller.js';
import { StatusService } from './status.service.js';
import { StoriesController } from './stories.controller.js';
import { WatchesModule } from './watches/watches.module.js';

/** The operators' routes, which every process serves. */
@Module({
  imports: [WatchesModule],
  controllers: [
    StatusController,
    PostStateController,
    DeletionsController,
    DeadLettersController,
    ReplaysController,
    StoriesController,
  ],
  providers: [StatusService],
  exports: [StatusService, WatchesModule],
})
export class OperationsModule {}
