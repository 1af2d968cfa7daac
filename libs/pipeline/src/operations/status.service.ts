import { Inject, Injectable, ServiceUnavailableException } from '@nestjs/common';
import type { Bus } from '#bus';
import {
  groupOf,
  INPUT_TOPICS,
  type Lane,
  MONITOR_FOLLOWER,
  type Stage,
  STAGES,
  type Status,
} from '#contracts';
import { BUS, Health, messageOf, within } from '#platform';
import {
  ChannelRepository,
  FeedRepository,
  FollowerRepository,
  LedgerRepository,
  SUMMARIES_FOLLOWER,
  PostRepository,
  ReplayRepository,
} from '#store';
import { adviceOn } from '../losses.js';
import { PoolRegistry } from '../pool-registry.js';
import { StageWatch } from '../stage-watch.js';

const LAG_TIMEOUT_MS = 4000;
const DATABASE_TIMEOUT_MS = 20_000;

@Injectable()
export class StatusService {
  constructor(
    @Inject(BUS) private readonly bus: Bus,
    private readonly health: Health,
    private readonly stages: StageWatch,
    private readonly pools: PoolRegistry,
    private readonly posts: PostRepository,
    private readonly replays: ReplayRepository,
    private readonly feeds: FeedRepository,
    private readonly channels: ChannelRepository,
    private readonly ledger: LedgerRepository,
    private readonly followers: FollowerRepository,
  ) {}

  async status(): Promise<Status> {
    // Lag first: whoever then sees none can trust the counts to be final.
    const [lag, replayLag] = await Promise.all([this.lagIfKnown('live'), this.lagIfKnown('replay')]);
    const reading = Promise.all([
      this.posts.counts(),
      this.replays.unfinished(),
      this.feeds.health(),
      this.channels.health(),
      this.busStatus(),
      this.monitorLag(),
    ]);
    const [counts, replays, feeds, channels, bus, monitorLag] = await within(
      DATABASE_TIMEOUT_MS,
      reading,
    ).catch((error) => {
      throw new ServiceUnavailableException(`the database cannot be read: ${messageOf(error)}`);
    });
    return {
      deployment: this.bus.deployment,
      ...counts,
      ...bus,
      lag,
      replay_lag: replayLag,
      monitor_lag: monitorLag,
      replays,
      feeds,
      channels,
      faults: { ...bus.faults, ...this.stages.allFaults(), ...this.health.ownFaults() },
      replaced_workers: this.pools.replacedWorkers,
    };
  }

  /** What the bus has lost or may lose, and what the database has. */
  async busStatus(): Promise<Pick<Status, 'lost' | 'summaries_lag' | 'topics' | 'faults'>> {
    const { topics, faults } = this.bus.state;
    const [losses, gaps, summariesLag] = await Promise.all([
      this.ledger.losses(),
      this.ledger.gaps(),
      this.bus.openCompacted ? this.followers.lag(SUMMARIES_FOLLOWER) : null,
    ]);
    return {
      lost: Object.values(losses).reduce((sum, lost) => sum + lost, 0),
      summaries_lag: summariesLag,
      topics: topics.map(({ retentionHours, keepsUnread, ...topic }) => ({
        ...topic,
        retention_hours: retentionHours,
        keeps_unread: keepsUnread,
        lost: losses[topic.name] ?? 0,
      })),
      faults: { ...faults, ...(gaps.length > 0 && { restore: gaps.map(adviceOn).join('. ') }) },
    };
  }

  monitorLag(): Promise<number> {
    return this.followers.lag(MONITOR_FOLLOWER);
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
