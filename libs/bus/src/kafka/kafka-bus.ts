import kafkajs, { type Admin, type Kafka, type Producer } from 'kafkajs';
import type {
  BatchHandler,
  Bus,
  BusLogger,
  BusState,
  CompactedTopic,
  ConsumeOptions,
  HistoryPage,
  HistoryRange,
  OutgoingMessage,
  Subscription,
} from '../bus.js';
import { Dispatcher } from '../dispatcher.js';
import { createClient, explain, FETCH, RETRY } from './client.js';
import { createTopics } from './create-topics.js';
import type { KafkaSettings } from './kafka-settings.js';
import { KafkaSubscription } from './kafka-subscription.js';
import { compactedConfig, pipelineConfig } from './topic-config.js';
import { Upkeep, type UpkeepOptions } from './upkeep.js';
import { type Bounds, findStretches, readStretches } from './topic-history.js';

/** A record batch that is larger than a fetch waits until the partitions before it are idle. */
const REQUEST_BYTES = FETCH.maxBytesPerPartition / 2;
const RECORD_OVERHEAD_BYTES = 16;

interface KafkaRecord {
  key: string;
  value: string | Buffer | null;
}

function* inRequests(messages: KafkaRecord[]): Generator<KafkaRecord[]> {
  let request: KafkaRecord[] = [];
  let bytes = 0;
  for (const message of messages) {
    const size =
      Buffer.byteLength(message.key) + Buffer.byteLength(message.value ?? '') + RECORD_OVERHEAD_BYTES;
    if (bytes + size > REQUEST_BYTES && request.length > 0) {
      yield request;
      [request, bytes] = [[], 0];
    }
    request.push(message);
    bytes += size;
  }
  if (request.length > 0) yield request;
}

async function explained<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw explain(error);
  }
}

/** The bus of a cluster. Each method throws a BusUnavailableError while the brokers cannot be reached. */
export class KafkaBus implements Bus {
  readonly deployment = 'cluster';
  private readonly kafka: Kafka;
  private readonly admin: Admin;
  private readonly producer: Producer;
  private readonly subscriptions: Subscription[] = [];
  private readonly upkeep?: Upkeep;

  constructor(
    private readonly settings: KafkaSettings,
    private readonly logger?: BusLogger,
    upkeep?: UpkeepOptions,
  ) {
    this.kafka = createClient(settings, logger);
    this.admin = this.kafka.admin({ retry: RETRY });
    this.producer = this.kafka.producer({
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
      retry: RETRY,
    });
    const ask = <Result>(question: (admin: Admin) => Promise<Result>): Promise<Result> =>
      this.ask(() => question(this.admin));
    this.upkeep = upkeep && new Upkeep(this, ask, settings.kafkaRetentionHours, upkeep, logger);
  }

  get state(): BusState {
    return this.upkeep?.state ?? { topics: [], faults: {} };
  }

  /** The name that Kafka knows a topic or a group by. */
  fullName(name: string): string {
    return this.settings.kafkaPrefix + name;
  }

  async open(topics: string[]): Promise<void> {
    await explained(async () => {
      await this.admin.connect();
      const names = topics.map((topic) => this.fullName(topic));
      await createTopics(this.admin, names, pipelineConfig(this.settings.kafkaRetentionHours), this.settings);
      await this.producer.connect();
    });
    await this.upkeep?.start();
  }

  async openCompacted(topic: string): Promise<CompactedTopic> {
    await this.ask(() => createTopics(this.admin, [this.fullName(topic)], compactedConfig, this.settings));
    return { publish: (messages) => this.send(topic, messages) };
  }

  async publish(topic: string, messages: OutgoingMessage[]): Promise<void> {
    this.upkeep?.refuseWhenOverdue(topic);
    await this.send(topic, messages);
  }

  async consume(options: ConsumeOptions, handler: BatchHandler): Promise<Subscription> {
    const membership = {
      groupId: this.fullName(options.group),
      topic: this.fullName(options.topic),
      shortTopic: options.topic,
      sessionTimeout: Math.round(this.settings.kafkaSessionTimeout * 1000),
      ...this.upkeep?.hooksOf(options),
    };
    const dispatcher = new Dispatcher(options, handler, this.logger);
    const subscription = new KafkaSubscription(this.kafka, membership, dispatcher, this.logger);
    this.subscriptions.push(subscription);
    await subscription.start();
    return subscription;
  }

  lag(group: string, shortTopic: string): Promise<number> {
    const topic = this.fullName(shortTopic);
    return this.ask(async () => {
      // In this order, the lag is never understated.
      const [{ partitions }] = await this.admin.fetchOffsets({
        groupId: this.fullName(group),
        topics: [topic],
      });
      const committed = new Map(partitions.map(({ partition, offset }) => [partition, Number(offset)]));
      return (await this.admin.fetchTopicOffsets(topic))
        .map(
          ({ partition, low, high }) => Number(high) - Math.max(Number(low), committed.get(partition) ?? 0),
        )
        .reduce((sum, lag) => sum + Math.max(0, lag), 0);
    });
  }

  published(topic: string): Promise<number> {
    return this.ask(async () => {
      const partitions = await this.admin.fetchTopicOffsets(this.fullName(topic));
      return partitions.reduce((sum, { high }) => sum + Number(high), 0);
    });
  }

  /** `from` is inclusive and `to` exclusive. For one of this deployment's topics, pass its `fullName`. */
  async *history(topic: string, range: HistoryRange): AsyncIterable<HistoryPage> {
    const topics = await this.ask(() => this.admin.listTopics());
    if (!topics.includes(topic)) throw new Error(`Kafka has no topic named ${topic}`);
    const stretches = await this.ask(() => findStretches(this.admin, topic, range));
    const bounds = (): Promise<Bounds[]> => this.ask(() => this.admin.fetchTopicOffsets(topic));
    yield* readStretches(
      { kafka: this.kafka, groupPrefix: this.settings.kafkaPrefix, topic, bounds },
      stretches,
      range,
    );
  }

  async close(): Promise<void> {
    await Promise.all(this.subscriptions.splice(0).map((subscription) => subscription.stop()));
    await this.upkeep?.stop();
    await Promise.all([this.producer.disconnect(), this.admin.disconnect()]);
  }

  private send(topic: string, messages: KafkaRecord[]): Promise<void> {
    return explained(async () => {
      for (const request of inRequests(messages)) {
        await this.producer.send({
          topic: this.fullName(topic),
          messages: request,
          acks: -1,
          timeout: 10_000,
        });
      }
    });
  }

  /** kafkajs's admin keeps a lost connection and old leaders until it is made to read the cluster again. */
  private ask<Result>(question: () => Promise<Result>): Promise<Result> {
    return explained(() =>
      question().catch(async () => {
        await this.admin.connect();
        await this.admin.describeCluster();
        return question();
      }),
    );
  }
}
