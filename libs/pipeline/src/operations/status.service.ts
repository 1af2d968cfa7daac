import { Inject, Injectable, ServiceUnavailableException } from '@nestjs/common';
import type { Bus } from '#bus';
import { groupOf, INPUT_TOPICS, type Lane, type Stage, STAGES, type Status } from '#contracts';
import { BUS, Health, messageOf, within } from '#platform';
import { FeedRepository, PostRepository, ReplayRepository } from '#store';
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
  ) {}

  async status(): Promise<Status> {
    // Lag first: whoever then sees none can trust the counts to be final.
    const [lag, replayLag] = await Promise.all([this.lagIfKnown('live'), this.lagIfKnown('replay')]);
    const reading = Promise.all([this.posts.counts(), this.replays.unfinished(), this.feeds.health()]);
    const [counts, replays, feeds] = await within(DATABASE_TIMEOUT_MS, reading).catch((error) => {
      throw new ServiceUnavailableException(`the database cannot be read: ${messageOf(error)}`);
    });
    return {
      deployment: this.bus.deployment,
      ...counts,
      lag,
      replay_lag: replayLag,
      replays,
      feeds,
      faults: { ...this.stages.allFaults(), ...this.health.ownFaults() },
      replaced_workers: this.pools.replacedWorkers,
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
