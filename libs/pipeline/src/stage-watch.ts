import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Logger } from 'pino';
import type { Bus, IncomingMessage } from '#bus';
import { groupOf, INPUT_TOPICS, type Stage, STAGES } from '#contracts';
import { BUS, type Faults, LOG, messageOf, within } from '#platform';

/** For a stage of this process, where each finished post counts. */
const MAX_IDLE_SECONDS = 60;
/** For any stage, by its commits, each of which can wait for hundreds of posts. */
const MAX_UNCOMMITTED_SECONDS = 180;
const SAMPLE_SECONDS = 10;

interface Work {
  /** Each batch in hand, by its first message, with why it last failed. */
  batches: Map<IncomingMessage, string | undefined>;
  advancedAt: number;
}

interface Backlog {
  committed: number;
  lag: number;
  seconds: number;
}

/** Knows which stages make no progress: those of this process by their batches, and all by their commits. */
@Injectable()
export class StageWatch implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly work = new Map<Stage, Work>();
  private readonly backlogs = new Map<Stage, Backlog>();
  private logged: Faults = {};
  private timer?: NodeJS.Timeout;

  constructor(
    @Inject(BUS) private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
  ) {}

  onApplicationBootstrap(): void {
    this.timer = setInterval(() => void this.sample(), SAMPLE_SECONDS * 1000);
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  /** A batch that fails stays in hand, since the bus brings it again. */
  async track(stage: Stage, [first]: IncomingMessage[], handle: () => Promise<void>): Promise<void> {
    if (!this.work.get(stage)?.batches.size)
      this.work.set(stage, { batches: new Map(), advancedAt: performance.now() });
    const { batches } = this.work.get(stage)!;
    batches.set(first, batches.get(first));
    try {
      await handle();
      batches.delete(first);
      this.advanced(stage);
    } catch (error) {
      batches.set(first, messageOf(error));
      throw error;
    }
  }

  advanced(stage: Stage): void {
    this.work.get(stage)!.advancedAt = performance.now();
  }

  /** Of the stages that this process has worked for. */
  ownFaults(): Faults {
    return this.faultsOf([...this.work.keys()]);
  }

  allFaults(): Faults {
    return this.faultsOf(STAGES);
  }

  private faultsOf(stages: readonly Stage[]): Faults {
    const faults = stages.map((stage) => [stage, this.faultOf(stage)]);
    return Object.fromEntries(faults.filter(([, fault]) => fault)) as Faults;
  }

  private faultOf(stage: Stage): string | undefined {
    const work = this.work.get(stage);
    const inHand = [...(work?.batches.values() ?? [])];
    const failure = inHand.find(Boolean);
    if (failure) return `a batch failed and is being tried again: ${failure}`;
    const idle = Math.floor((performance.now() - (work?.advancedAt ?? -Infinity)) / 1000);
    if (inHand.length > 0 && idle >= MAX_IDLE_SECONDS)
      return `no progress: no post was finished for ${idle} s`;
    const backlog = this.backlogs.get(stage);
    if (backlog && Math.min(backlog.seconds, idle) >= MAX_UNCOMMITTED_SECONDS)
      return `no progress: ${backlog.lag} messages wait, and none was committed for ${backlog.seconds} s`;
  }

  private async sample(): Promise<void> {
    for (const stage of STAGES) {
      // A bus that does not answer is a fault of its own.
      const backlog = await within(2000, this.backlogOf(stage)).catch(() => undefined);
      if (backlog) this.backlogs.set(stage, backlog);
      else this.backlogs.delete(stage);
    }
    const faults = this.allFaults();
    for (const [stage, reason] of Object.entries(faults))
      if (!this.logged[stage]) this.log.error({ stage, reason }, 'a stage is stalled');
    this.logged = faults;
  }

  /** Only live posts count, as replayed ones may rightly wait for them. */
  private async backlogOf(stage: Stage): Promise<Backlog | undefined> {
    const topic = INPUT_TOPICS[stage].live;
    const earlier = this.backlogs.get(stage);
    // Asked before the lag it understates what is committed, and after it overstates: new posts cannot pass for progress.
    const published = earlier ? await this.bus.published(topic) : 0;
    const lag = await this.bus.lag(groupOf(stage, 'live'), topic);
    if (lag === 0) return undefined;
    if (earlier && published - lag <= earlier.committed)
      return { ...earlier, lag, seconds: earlier.seconds + SAMPLE_SECONDS };
    return { committed: (await this.bus.published(topic)) - lag, lag, seconds: 0 };
  }
}
