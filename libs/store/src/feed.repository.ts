import type { DataSource } from 'typeorm';
import type { FeedHealth } from '#contracts';
import { FeedEntity } from './entities/feed.entity.js';

function healthOf({ url, polledAt, succeededAt, failures, error, posts }: FeedEntity): FeedHealth {
  return {
    url,
    healthy: failures === 0,
    polled_at: polledAt?.toISOString() ?? null,
    succeeded_at: succeededAt?.toISOString() ?? null,
    failures,
    error,
    posts,
  };
}

export class FeedRepository {
  constructor(private readonly dataSource: DataSource) {}

  async health(): Promise<FeedHealth[]> {
    const feeds = await this.dataSource.getRepository(FeedEntity).find({ order: { url: 'ASC' } });
    return feeds.map(healthOf);
  }
}
