import { type DynamicModule, Module } from '@nestjs/common';
import { TypeOrmModule } from '@nestjs/typeorm';
import { DataSource } from 'typeorm';
import { Database } from './database.js';
import { DeadLetterRepository } from './dead-letter.repository.js';
import { DeletionRepository } from './deletion.repository.js';
import { FeedRepository } from './feed.repository.js';
import { FollowerRepository } from './follower.repository.js';
import { HistoryRepository } from './history.repository.js';
import { MovedSources } from './moved-sources.js';
import { LedgerRepository } from './ledger.repository.js';
import { LostPostsRepository } from './lost-posts.repository.js';
import { PostRepository } from './post.repository.js';
import { ReplayRepository } from './replay.repository.js';
import { SearchRepository } from './search/search.repository.js';
import { SummariesTopicRepository } from './summaries-topic.repository.js';
import { StoryRepository } from './stories/story.repository.js';
import { SummaryRepository } from './summary.repository.js';
import { ChannelRepository, OutboxRepository, ScheduleRepository, WatchRepository } from './watches/index.js';

const REPOSITORIES = [
  ChannelRepository,
  DeadLetterRepository,
  DeletionRepository,
  FeedRepository,
  FollowerRepository,
  HistoryRepository,
  MovedSources,
  LedgerRepository,
  OutboxRepository,
  LostPostsRepository,
  PostRepository,
  ReplayRepository,
  ScheduleRepository,
  SearchRepository,
  SummariesTopicRepository,
  StoryRepository,
  SummaryRepository,
  WatchRepository,
];

/** Gives every module the repositories. The database comes open, since it starts while the apps still load. */
@Module({})
export class StoreModule {
  static register(database: Database): DynamicModule {
    const typeOrm = TypeOrmModule.forRootAsync({
      useFactory: () => database.dataSource.options,
      dataSourceFactory: () => Promise.resolve(database.dataSource),
    });
    const repositories = REPOSITORIES.map((Repository) => ({
      provide: Repository,
      inject: [DataSource],
      useFactory: (dataSource: DataSource) => new Repository(dataSource),
    }));
    const providers = [{ provide: Database, useValue: database }, ...repositories];
    return { module: StoreModule, global: true, imports: [typeOrm], providers, exports: providers };
  }
}
