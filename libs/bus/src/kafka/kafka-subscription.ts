import { setTimeout as sleep } from 'node:timers/promises';
import type { Consumer, EachBatchPayload, Kafka, TopicPartitionOffsetAndMetadata } from 'kafkajs';
import type { BusLogger, Subscription } from '../bus.js';
import type { Dispatcher } from '../dispatcher.js';
import { pauseAfter } from '../pause.js';
import { explain, FETCH, RETRY, toIncoming } from './client.js';
import { type ResetListener, resetListeners } from './offset-resets.js';

const HEARTBEAT_MS = 1000;
const COMMIT_DELAY_MS = 100;
/** A new broker turns its first groups away while it loads their coordinator, which is no crash. */
const START_ATTEMPTS = 5;

export interface Membership {
  groupId: string;
  /** With the deployment's prefix. */
  topic: string;
  /** As the handler knows it. */
  shortTopic: string;
  sessionTimeout: number;
  beforeReset?: ResetListener;
  /** Gives the commit's metadata. While it rejects, nothing is committed. */
  beforeCommit?: (offsets: TopicPartitionOffsetAndMetadata[]) => Promise<string | undefined>;
}

/**
 * A member of a consumer group. Fetching runs ahead of the handler by at most a batch and a fetch, so
 * kafkajs goes on heartbeating through a slow batch. Every fetched message is handled in order, even
 * after its partition has moved, so any offset that reaches `handled` is safe to commit.
 */
export class KafkaSubscription implements Subscription {
  failure: Error | undefined;
  private consumer!: Consumer;
  private assigned: number[] = [];
  /** For each partition, the offset to commit next. */
  private readonly handled = new Map<number, string>();
  private commitTimer?: NodeJS.Timeout;
  private committing = Promise.resolve();
  private readonly stopping = new AbortController();
  private supervising?: Promise<void>;

  constructor(
    private readonly kafka: Kafka,
    private readonly membership: Membership,
    private readonly dispatcher: Dispatcher,
    private readonly logger?: BusLogger,
  ) {}

  /** Resolves once it has joined the group, or has failed to for some seconds, as `failure` then says. */
  start(): Promise<void> {
    resetListeners.set(this.membership.groupId, this.membership.beforeReset);
    return new Promise((started) => {
      this.supervising = this.supervise(started);
    });
  }

  async stop(): Promise<void> {
    await this.dispatcher.stop();
    await this.commit();
    this.stopping.abort();
    await this.supervising;
    clearTimeout(this.commitTimer);
  }

  /** kafkajs gives up for good on some errors. A new consumer takes the place of any that crashed. */
  private async supervise(started: () => void): Promise<void> {
    let attemptsToStart = START_ATTEMPTS;
    const joined = (): void => {
      attemptsToStart = 0;
      started();
    };
    for (let attempt = 0; !this.stopping.signal.aborted; attempt++) {
      try {
        await this.consumeUntilStopped(joined);
      } catch (error) {
        if (--attemptsToStart <= 0) {
          if (!this.failure) attempt = 0;
          this.failure = explain(error);
          const fields = { topic: this.membership.topic, reason: this.failure.message };
          this.logger?.warn(fields, 'the consumer crashed and will restart');
          started();
        }
      }
      this.assigned = [];
      await this.consumer.disconnect().catch(() => undefined);
      await pauseAfter(attempt, this.stopping.signal);
    }
    started();
  }

  private async consumeUntilStopped(joined: () => void): Promise<void> {
    const { groupId, topic, sessionTimeout } = this.membership;
    const consumer = (this.consumer = this.kafka.consumer({
      ...FETCH,
      groupId,
      sessionTimeout,
      heartbeatInterval: HEARTBEAT_MS / 2,
      retry: { ...RETRY, restartOnFailure: () => Promise.resolve(false) },
    }));
    let end!: (crash?: Error) => void;
    const ended = new Promise<Error | undefined>((resolve) => (end = resolve));
    const onStop = (): void => end();
    this.stopping.signal.addEventListener('abort', onStop);
    consumer.on('consumer.crash', ({ payload }) => end(payload.error));
    consumer.on('consumer.group_join', ({ payload }) => {
      this.assigned = payload.memberAssignment[topic] ?? [];
      joined();
    });
    consumer.on('consumer.fetch', () => (this.failure = undefined));
    // This also moves past transaction markers, which never reach `eachBatch`.
    consumer.on('consumer.end_batch_process', ({ payload: { partition, lastOffset } }) => {
      if (!this.dispatcher.stopped)
        this.dispatcher.whenHandled(() => this.markHandled(partition, lastOffset));
    });
    try {
      await consumer.connect();
      await consumer.subscribe({ topic, fromBeginning: true });
      await consumer.run({
        autoCommit: false,
        eachBatchAutoResolve: false,
        eachBatch: (fetched) => this.receive(fetched),
      });
      const crash = await ended;
      if (crash) throw crash;
    } finally {
      this.stopping.signal.removeEventListener('abort', onStop);
    }
  }

  private async receive(fetched: EachBatchPayload): Promise<void> {
    const { partition, messages } = fetched.batch;
    if (this.dispatcher.full) await this.heartbeatUntilRoom(fetched);
    if (this.dispatcher.stopped) return void fetched.pause();
    this.dispatcher.push(
      messages.map((message) => toIncoming(this.membership.shortTopic, partition, message)),
      ({ offset }) => this.markHandled(partition, offset),
    );
    fetched.resolveOffset(fetched.batch.lastOffset());
  }

  /** A heartbeat that finds a rebalance throws, and kafkajs joins again and fetches this batch anew. */
  private async heartbeatUntilRoom(fetched: EachBatchPayload): Promise<void> {
    const room = this.dispatcher.room().then(() => true);
    while (!(await Promise.race([room, sleep(HEARTBEAT_MS, false, { ref: false })])))
      await fetched.heartbeat();
  }

  private markHandled(partition: number, offset: string): void {
    this.handled.set(partition, String(BigInt(offset) + 1n));
    this.scheduleCommit();
  }

  private scheduleCommit(): void {
    if (!this.dispatcher.stopped) this.commitTimer ??= setTimeout(() => void this.commit(), COMMIT_DELAY_MS);
  }

  private commit(): Promise<void> {
    clearTimeout(this.commitTimer);
    this.committing = this.committing.then(async () => {
      const offsets = [...this.handled]
        .filter(([partition]) => this.assigned.includes(partition))
        .map(([partition, offset]) => ({ topic: this.membership.topic, partition, offset }));
      this.handled.clear();
      try {
        if (offsets.length > 0) {
          const metadata = await this.membership.beforeCommit?.(offsets);
          // A partition may have moved meanwhile.
          const kept = offsets.filter(({ partition }) => this.assigned.includes(partition));
          if (kept.length > 0)
            await this.consumer.commitOffsets(kept.map((offset) => ({ ...offset, metadata })));
        }
      } catch {
        // Try again, unless the partition has got further or moved to another member by then.
        for (const { partition, offset } of offsets)
          this.handled.set(partition, this.handled.get(partition) ?? offset);
      }
      this.commitTimer = undefined;
      if (this.handled.size > 0) this.scheduleCommit();
    });
    return this.committing;
  }
}
