import { setTimeout as sleep } from 'node:timers/promises';
import type { Admin } from 'kafkajs';
import { type Bus, type BusLogger, type BusState, BusUnavailableError, type TopicState } from '../bus.js';
import { handOverPage, type WithLog } from '../embedded/hand-over.js';
import type { Membership } from './kafka-subscription.js';
import type { Commit, Ledger } from './ledger.js';
import {
  boundsOf,
  commitsOf,
  type Reading,
  type Survey,
  surveyTopic,
  trimTopic,
  WITNESSED,
} from './survey.js';
import { adoptTopic, describeTopic, HOUR_MS, type Retention, retentionOf } from './topic-config.js';
import { Watermark } from './watermark.js';

const PAUSE_MS = { shortest: 1500, inTrouble: 3000, longest: 30_000 };
const WATCHING = 'watching the topics';
const UNKNOWN_RETENTION: Retention = { keepsUnread: false, inTimeOrder: false };

export interface UpkeepOptions {
  /** Each lists its stages in order. The ledger witnesses the first, whose results only Kafka could give again. */
  pipelines: Reading[][];
  ledger: Ledger;
  /** Reaches what the embedded log held when Kafka took its place. */
  withLog: WithLog;
}

type Ask = <Result>(question: (admin: Admin) => Promise<Result>) => Promise<Result>;

function stateOf({ topic, partitions, replicas, retention: { limit, keepsUnread } }: Survey): TopicState {
  const retentionHours = limit ? limit.milliseconds / HOUR_MS : null;
  return { name: topic, partitions: partitions.length, replicas, retentionHours, keepsUnread };
}

/** Sees to it that Kafka loses nothing unnoticed. Every process does, since any may be the only one left. */
export class Upkeep {
  /** By the topic's short name. */
  private readonly surveys = new Map<string, Survey>();
  private readonly failedChores = new Map<string, string>();
  private readonly watermark = new Watermark();
  private readonly stopping = new AbortController();
  /** By another process, which may yet leave a backlog in it. */
  private isLogHeld = false;
  private running?: Promise<void>;

  constructor(
    private readonly bus: Pick<Bus, 'publish'> & { fullName(name: string): string },
    private readonly ask: Ask,
    private readonly retentionHours: number | undefined,
    private readonly options: UpkeepOptions,
    private readonly logger?: BusLogger,
  ) {}

  get state(): BusState {
    const refusals = this.options.pipelines.flatMap(([{ topic }]): [string, string][] => {
      const refusal = this.refusalOf(topic);
      return refusal ? [[`topic ${this.bus.fullName(topic)}`, refusal]] : [];
    });
    return {
      topics: [...this.surveys.values()].map(stateOf),
      faults: Object.fromEntries([...this.failedChores, ...refusals]),
    };
  }

  /** Resolves after the first round, which must come before any consumer moves an offset. */
  async start(): Promise<void> {
    await this.round(this.retentionHours);
    this.running ??= this.repeat();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  refuseWhenOverdue(topic: string): void {
    const refusal = this.refusalOf(topic);
    if (refusal) throw new BusUnavailableError(refusal);
  }

  hooksOf(reading: Reading): Pick<Membership, 'beforeReset' | 'beforeCommit'> {
    const { topic } = this.inFull(reading);
    return {
      beforeReset: async (partition, committed) => {
        const bounds = await this.ask((admin) => boundsOf(admin, topic));
        const skipped = bounds.filter((each) => each.partition === partition);
        await this.options.ledger.countLosses(topic, [{ ...skipped[0], committed }]);
      },
      beforeCommit: async (offsets) => {
        if (!this.witnessed.some(({ group }) => group === reading.group)) return undefined;
        await this.witness(
          reading,
          new Map(offsets.map(({ partition, offset }) => [partition, Number(offset)])),
        );
        return WITNESSED;
      },
    };
  }

  /** The stages that write to the database. */
  private get witnessed(): Reading[] {
    const [stages] = this.options.pipelines;
    return [stages[0], stages.at(-1)!];
  }

  private refusalOf(first: string): string | undefined {
    const stages = this.options.pipelines.find(([{ topic }]) => topic === first) ?? [];
    const late = stages.find(({ topic }) => this.surveys.get(topic)?.overdue);
    return (
      late &&
      `no posts are taken until the ${late.group} catches up: Kafka deletes the messages of ` +
        `${this.bus.fullName(late.topic)} whether read or not, and unread ones are past half its retention`
    );
  }

  private inFull({ topic, group }: Reading): Reading {
    return { topic: this.bus.fullName(topic), group: this.bus.fullName(group) };
  }

  private async repeat(): Promise<void> {
    for (;;) {
      const limits = [...this.surveys.values()].map(({ retention }) => retention.limit?.milliseconds);
      const isRefusing = [...this.surveys.values()].some(({ overdue }) => overdue);
      const usual =
        isRefusing || this.isLogHeld || this.failedChores.has(WATCHING)
          ? PAUSE_MS.inTrouble
          : PAUSE_MS.longest;
      const pause = Math.max(PAUSE_MS.shortest, Math.min(usual, ...limits.map((ms = Infinity) => ms / 10)));
      await sleep(pause, undefined, { signal: this.stopping.signal }).catch(() => undefined);
      if (this.stopping.signal.aborted) return;
      await this.round();
    }
  }

  /** A retention is set only at the start, so that processes that disagree do not keep changing it. */
  private async round(retentionHours?: number): Promise<void> {
    const startedAt = new Date();
    const readings = this.options.pipelines.flat();
    await this.chore(WATCHING, async () => {
      for (const reading of readings) {
        const full = this.inFull(reading);
        const retention = await this.retentionOf(full.topic, retentionHours);
        this.surveys.set(reading.topic, await this.ask((admin) => surveyTopic(admin, full, retention)));
      }
      await this.account(startedAt);
      // Only once the ledger has their commits, or what is trimmed could pass for lost when Kafka forgets these.
      for (const survey of this.surveys.values())
        await this.chore(`trimming ${survey.topic}`, () => this.ask((admin) => trimTopic(admin, survey)));
    });
    await this.chore('passing on the embedded log', async () => {
      this.isLogHeld = false;
      for (const { topic } of readings.toReversed()) await this.handOver(topic);
    });
  }

  /** A user may be allowed to read and write a topic, and no more. */
  private async retentionOf(topic: string, retentionHours?: number): Promise<Retention> {
    let retention = UNKNOWN_RETENTION;
    await this.chore(`managing the retention of ${topic}`, async () => {
      const described = await this.ask((admin) => describeTopic(admin, topic));
      retention = retentionOf(described);
      retention = retentionOf(await this.ask((admin) => adoptTopic(admin, topic, described, retentionHours)));
    });
    return retention;
  }

  private async account(startedAt: Date): Promise<void> {
    const { ledger, pipelines } = this.options;
    for (const { topic, partitions } of this.surveys.values()) await ledger.countLosses(topic, partitions);
    for (const reading of this.witnessed) await this.witness(reading);
    const stages = pipelines[0].map(({ topic }) => this.surveys.get(topic)!);
    const settled = this.watermark.advance(startedAt, stages);
    // Where producers stamp their own messages, no time says which are missing.
    if (settled && stages[0].retention.inTimeOrder) await ledger.settle(stages[0].topic, settled);
  }

  /** The ledger hears of each commit before Kafka does, so only a database that has lost writes is ever behind. */
  private async witness(reading: Reading, coming = new Map<number, number>()): Promise<void> {
    const [first, read] = [this.witnessed[0], reading].map((each) => this.inFull(each));
    const commits = new Map<number, Commit>();
    for (const [partition, { offset, witnessed }] of await this.ask((admin) => commitsOf(admin, read)))
      if (witnessed) commits.set(partition, { partition, from: offset, to: offset });
    for (const [partition, to] of coming)
      commits.set(partition, { partition, from: commits.get(partition)?.from ?? null, to });
    await this.options.ledger.witness({ first: first.topic, read: read.topic }, [...commits.values()]);
  }

  private async handOver(topic: string): Promise<void> {
    let messages = 0;
    while (!this.stopping.signal.aborted) {
      const moved = await handOverPage(this.options.withLog, topic, this.bus);
      this.isLogHeld ||= moved === undefined;
      if (!moved) break;
      messages += moved;
    }
    if (messages > 0) this.logger?.warn({ topic, messages }, "passed the embedded log's backlog on to Kafka");
  }

  private async chore(name: string, work: () => Promise<void>): Promise<void> {
    try {
      await work();
      this.failedChores.delete(name);
    } catch (error) {
      const reason = (error as Error).message;
      if (!this.failedChores.has(name))
        this.logger?.warn({ reason }, `${name} failed, and will be tried again`);
      this.failedChores.set(name, reason);
    }
  }
}
