import { Inject, Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { type Bus, KafkaBus } from '#bus';
import {
  type FeedHealth,
  groupOf,
  INPUT_TOPICS,
  type Lane,
  type Stage,
  STAGES,
  type Status,
} from '#contracts';
import { FeedEntity, PostRepository, ReplayRepository } from '#store';
import { BUS, within } from '#platform';

const LAG_TIMEOUT_MS = 4000;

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

@Injectable()
export class StatusService {
  constructor(
    @Inject(BUS) private readonly bus: Bus,
    private readonly dataSource: DataSource,
    private readonly posts: PostRepository,
    private readonly replays: ReplayRepository,
  ) {}

  async status(): Promise<Status> {
    // Lag first: whoever then sees none can trust the counts to be final.
    const [lag, replayLag] = await Promise.all([this.lagIfKnown('live'), this.lagIfKnown('replay')]);
    const feeds = await this.dataSource.getRepository(FeedEntity).find({ order: { url: 'ASC' } });
    return {
      deployment: this.bus instanceof KafkaBus ? 'cluster' : 'embedded',
      ...(await this.posts.counts()),
      lag,
      replay_lag: replayLag,
      replays: await this.replays.unfinished(),
      feeds: feeds.map(healthOf),
    };
  }

  /** Asks in the order of the stages, so that a post that moves on meanwhile is not missed. */
  async lag(lane: Lane): Promise<Record<Stage, number>> {
    const lag = {} as Record<Stage, number>;
    for (const stage of STAGES)
      lag[stage] = await this.bus.lag(groupOf(stage, lane), INPUT_TOPICS[stage][lane]);
    return lag;
  }

  lagIfKnown(lane: Lane): Promise<Status['lag']> {
    return within(LAG_TIMEOUT_MS, this.lag(lane)).catch(() => null);
  }
}
