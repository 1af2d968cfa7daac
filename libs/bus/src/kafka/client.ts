import { readFileSync } from 'node:fs';
import kafkajs, { type Kafka, type KafkaConfig, type KafkaMessage, type SASLOptions } from 'kafkajs';
import { type BusLogger, BusUnavailableError, type IncomingMessage } from '../bus.js';
import { registerCodecs } from './codecs.js';
import { hideAbortedRecords } from './aborted-records.js';
import { stopIdleTimer } from './idle-timer.js';
import type { KafkaSettings } from './kafka-settings.js';
import { reportResets } from './offset-resets.js';
import { type FetchedRecord, guardRecordBatches } from './record-batches.js';

/** Brief, so that ingest answers 503 soon. Longer outages are waited out by whoever called. */
export const RETRY = { retries: 3, initialRetryTime: 100, maxRetryTime: 1000, factor: 0.2, multiplier: 2 };

/** Small fetches keep memory flat under any backlog, and little is handled twice after a rebalance. */
export const FETCH = {
  maxBytesPerPartition: 256 * 1024,
  maxWaitTimeInMs: 1000,
  allowAutoTopicCreation: false,
};

function tlsOptions({ kafkaTls, kafkaTlsCa, kafkaTlsCert, kafkaTlsKey }: KafkaSettings): KafkaConfig['ssl'] {
  if (!kafkaTlsCert !== !kafkaTlsKey) throw new Error('KAFKA_TLS_CERT and KAFKA_TLS_KEY go together');
  const [ca, cert, key] = [kafkaTlsCa, kafkaTlsCert, kafkaTlsKey].map((file) => file && readFileSync(file));
  return ca || cert ? { ca, cert, key } : kafkaTls;
}

function saslOptions(settings: KafkaSettings): SASLOptions | undefined {
  const {
    kafkaSaslMechanism: mechanism,
    kafkaSaslUsername: username,
    kafkaSaslPassword: password,
  } = settings;
  if (mechanism && username && password) return { mechanism, username, password };
  if (!mechanism && !username && !password) return undefined;
  throw new Error('KAFKA_SASL_MECHANISM, KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD go together');
}

export function createClient(settings: KafkaSettings, logger?: BusLogger): Kafka {
  if (!settings.kafkaBrokers) throw new Error('KAFKA_BROKERS is not set');
  registerCodecs();
  stopIdleTimer();
  guardRecordBatches();
  hideAbortedRecords();
  reportResets();
  return new kafkajs.Kafka({
    clientId: 'zhaiyao',
    brokers: settings.kafkaBrokers.split(',').map((broker) => broker.trim()),
    ssl: tlsOptions(settings),
    sasl: saslOptions(settings),
    connectionTimeout: 5000,
    requestTimeout: 15_000,
    retry: RETRY,
    logLevel: kafkajs.logLevel.ERROR,
    // kafkajs logs each retry and each normal rebalance as an error. What it cannot mend, it throws.
    logCreator:
      () =>
      ({ log }) => {
        if (!log.message.startsWith('Offset out of range')) return;
        const fields = { topic: log.topic as string, partition: log.partition as number };
        logger?.warn(fields, 'Kafka no longer has the next message: retention passed before it was read');
      },
  });
}

/** kafkajs wraps a cause in several layers of errors about retries. */
export function rootCause(error: unknown): Error {
  const { cause, errors, partitions } = error as {
    cause?: unknown;
    errors?: unknown[];
    partitions?: { error?: unknown }[];
  };
  const inner = cause ?? errors?.[0] ?? partitions?.[0]?.error;
  return inner instanceof Error ? rootCause(inner) : (error as Error);
}

/** An error that waiting may cure becomes a BusUnavailableError. Wrong credentials or settings do not. */
export function explain(cause: unknown): Error {
  const { name, message, type, retriable } = rootCause(cause) as Error & {
    type?: string;
    retriable?: boolean;
  };
  const refused =
    name === 'KafkaJSSASLAuthenticationError' ||
    /certificate/.test(message) ||
    (type !== undefined && !retriable);
  return refused
    ? new Error(`Kafka refused: ${message}`, { cause })
    : new BusUnavailableError(`Kafka is unavailable: ${message}`, { cause });
}

export function toIncoming(topic: string, partition: number, message: KafkaMessage): IncomingMessage {
  const { offset, key, value, timestamp, fault } = message as FetchedRecord;
  return {
    topic,
    partition,
    offset,
    key: key?.toString() ?? null,
    value,
    timestamp: new Date(Number(timestamp)),
    fault,
  };
}
