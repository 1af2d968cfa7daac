export interface OutgoingMessage {
  /** Messages with one key keep their order. */
  key: string;
  value: string | Buffer;
}

export interface IncomingMessage {
  topic: string;
  partition: number;
  offset: string;
  key: string | null;
  /** Raw, because other producers can write anything. */
  value: Buffer | null;
  timestamp: Date;
  /** Why the bus could not decode what it was given. `value` then holds the raw bytes. */
  fault?: string;
}

/** Offsets are committed when it resolves. When it rejects, the batch comes again after a pause. */
export type BatchHandler = (messages: IncomingMessage[]) => Promise<void>;

export interface ConsumeOptions {
  group: string;
  topic: string;
  /** The most messages in one call of the handler. */
  maxBatch: number;
  /** How many calls of the handler may be under way at once. Offsets are still committed in order. */
  concurrency?: number;
}

export interface Subscription {
  /** Why it no longer consumes, or undefined while it does. */
  readonly failure: Error | undefined;
  /** Finishes and commits what is in hand. */
  stop(): Promise<void>;
}

/** For each partition, the next offset to read. */
export type Position = Record<number, string>;

export interface HistoryRange {
  from?: Date;
  to?: Date;
  resumeAt?: Position;
}

export interface HistoryPage {
  messages: IncomingMessage[];
  position: Position;
  /** Messages of the range that come after this page. */
  remaining: number;
}

export interface TopicState {
  /** As other programs know it. */
  name: string;
  partitions: number;
  replicas: number;
  /** Null for no limit, or one that cannot be read. */
  retentionHours: number | null;
  /** Whether a message outlasts the retention until it is read. */
  keepsUnread: boolean;
}

export interface BusState {
  /** Those that an operator can look after. */
  topics: TopicState[];
  /** For each thing that needs the operator, why. */
  faults: Record<string, string>;
}

/** A topic for other programs, which keeps the last message of each key. */
export interface CompactedTopic {
  /** Resolves once the messages are durable. A null value deletes its key. */
  publish(messages: { key: string; value: string | null }[]): Promise<void>;
}

/** The bus is full or cannot be reached: no fault of the message, so try again later. */
export class BusUnavailableError extends Error {}

/** At-least-once delivery between stages. Topic and group names are given without the deployment's prefix. */
export interface Bus {
  /** What `status` calls a deployment on this bus. */
  readonly deployment: 'embedded' | 'cluster';
  /** As last seen, up to half a minute ago. */
  readonly state: BusState;
  /** Connects, and creates the topics that are missing. */
  open(topics: string[]): Promise<void>;
  /** Resolves once the messages are durable. */
  publish(topic: string, messages: OutgoingMessage[]): Promise<void>;
  consume(options: ConsumeOptions, handler: BatchHandler): Promise<Subscription>;
  /** Messages of the topic that the group has not committed. */
  lag(group: string, topic: string): Promise<number>;
  /** Messages ever published to the topic. */
  published(topic: string): Promise<number>;
  /** Reads any topic again, by its full name. A bus that deletes what was consumed has no such method. */
  history?(topic: string, range: HistoryRange): AsyncIterable<HistoryPage>;
  /** Creates the topic if it is missing. A bus that no other program can read has no such method. */
  openCompacted?(topic: string): Promise<CompactedTopic>;
  close(): Promise<void>;
}

/** Where a bus reports the faults that it recovers from. A pino logger fits. */
export interface BusLogger {
  warn(fields: Record<string, unknown>, message: string): void;
}
