import {
  type BatchHandler,
  type Bus,
  type BusLogger,
  type BusState,
  BusUnavailableError,
  type ConsumeOptions,
  type OutgoingMessage,
  type Subscription,
} from '../bus.js';
import { Dispatcher } from '../dispatcher.js';
import { LogSubscription } from './log-subscription.js';
import { LogTables, type Query } from './log-tables.js';
import { LogTopic } from './log-topic.js';

export type { Query };

export const DEFAULT_LOG_CAPACITY = 100_000;
/** Commits are written together, off the path of a post. A crash repeats at most this much work. */
const DELETE_DELAY_MS = 500;

export interface EmbeddedBusOptions {
  /**
   * Each lists its topics in the order of its stages. Its first topic is refused while they hold
   * `capacity` messages together. The later ones never are, or a full log could not drain.
   */
  pipelines?: string[][];
  capacity?: number;
  logger?: BusLogger;
}

/** A durable log in the embedded database, for one process and one consumer of each topic. */
export class EmbeddedBus implements Bus {
  readonly deployment = 'embedded';
  readonly state: BusState = { topics: [], faults: {} };
  private readonly tables: LogTables;
  private readonly topics = new Map<string, LogTopic>();
  private readonly subscriptions: Subscription[] = [];
  private deleteTimer?: NodeJS.Timeout;
  private deleting = Promise.resolve();

  constructor(
    query: Query,
    private readonly options: EmbeddedBusOptions = {},
  ) {
    this.tables = new LogTables(query);
  }

  async open(topics: string[]): Promise<void> {
    for (const name of topics.filter((topic) => !this.topics.has(topic))) {
      this.topics.set(name, new LogTopic(name, await this.tables.openTopic(name), this.tables));
    }
  }

  async publish(name: string, messages: OutgoingMessage[]): Promise<void> {
    if (messages.length === 0) return;
    const topic = this.topic(name);
    this.refuseWhenFull(name);
    try {
      topic.appended(await this.tables.append(name, messages));
    } catch (cause) {
      throw new BusUnavailableError(`cannot write to the log: ${(cause as Error).message}`, { cause });
    }
  }

  consume(options: ConsumeOptions, handler: BatchHandler): Promise<Subscription> {
    const topic = this.topic(options.topic);
    if (topic.wake) return Promise.reject(new Error(`the topic ${topic.name} already has its consumer`));
    const dispatcher = new Dispatcher(options, handler, this.options.logger);
    const subscription = new LogSubscription(topic, dispatcher, options.maxBatch, () => {
      this.deleteTimer ??= setTimeout(() => void this.deleteCommitted(), DELETE_DELAY_MS);
    });
    this.subscriptions.push(subscription);
    return Promise.resolve(subscription);
  }

  lag(_group: string, topic: string): Promise<number> {
    return Promise.resolve(this.topic(topic).lag);
  }

  published(topic: string): Promise<number> {
    return Promise.resolve(this.topic(topic).next);
  }

  async close(): Promise<void> {
    await Promise.all(this.subscriptions.splice(0).map((subscription) => subscription.stop()));
    await this.deleteCommitted();
  }

  private topic(name: string): LogTopic {
    const topic = this.topics.get(name);
    if (!topic) throw new Error(`the topic ${name} has not been opened`);
    return topic;
  }

  private refuseWhenFull(name: string): void {
    const { pipelines = [], capacity = DEFAULT_LOG_CAPACITY } = this.options;
    const stages = pipelines.find(([entry]) => entry === name) ?? [];
    const held = stages.reduce((sum, stage) => sum + this.topic(stage).lag, 0);
    if (held >= capacity) {
      throw new BusUnavailableError(
        `the log is full: ${held} messages are waiting, and it holds ${capacity}`,
      );
    }
  }

  private deleteCommitted(): Promise<void> {
    clearTimeout(this.deleteTimer);
    this.deleteTimer = undefined;
    this.deleting = this.deleting
      .then(() => this.deleteRanges())
      .catch((err: unknown) => this.options.logger?.warn({ err }, 'could not delete handled messages'));
    return this.deleting;
  }

  private async deleteRanges(): Promise<void> {
    const ranges = [...this.topics.values()]
      .map(({ name, deleted, committed }) => ({ topic: name, from: deleted, to: committed }))
      .filter(({ from, to }) => from < to);
    if (ranges.length === 0) return;
    await this.tables.delete(ranges);
    for (const { topic, to } of ranges) this.topic(topic).deleted = to;
  }
}
