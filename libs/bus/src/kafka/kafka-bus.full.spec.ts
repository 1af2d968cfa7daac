import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import kafkajs from 'kafkajs';
import snappy from 'snappyjs';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { freePorts } from '../../../../tools/processes.js';
import { BusUnavailableError, type HistoryPage, type HistoryRange, type IncomingMessage } from '../bus.js';
import { ascending, eventually, gate, numbered, numbersOf, upTo } from '../bus-contract.fixture.js';
import { Dispatcher } from '../dispatcher.js';
import { createClient } from './client.js';
import { registerCodecs } from './codecs.js';
import type { KafkaBus } from './kafka-bus.js';
import { required, testBus, testSettings } from './kafka.fixture.js';

let topic: string;
let received: IncomingMessage[];
const toClose: (() => Promise<void>)[] = [];
const options = (more = {}) => ({ group: topic, topic, maxBatch: 50, ...more });
const collect = async (messages: IncomingMessage[]) => void received.push(...messages);
const drained = (bus: KafkaBus) => eventually(async () => expect(await bus.lag(topic, topic)).toBe(0));

async function openBus(settings = {}) {
  const bus = testBus(settings);
  toClose.push(() => bus.close());
  await bus.open([topic]);
  return bus;
}

async function connected<Client extends { connect(): Promise<void>; disconnect(): Promise<void> }>(
  client: Client,
) {
  toClose.push(() => client.disconnect());
  await client.connect();
  return client;
}

const otherProducer = (config = {}) =>
  connected(
    createClient(testSettings()).producer({
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
      ...config,
    }),
  );

beforeEach(() => {
  topic = randomUUID();
  received = [];
});
afterEach(() => Promise.all(toClose.splice(0).map((close) => close())));

describe('topics', () => {
  it('are created with the settings, also by several processes at once', async () => {
    const settings = { kafkaPrefix: 'other.', kafkaPartitions: 5, kafkaRetentionHours: 2 };
    await Promise.all([openBus(settings), openBus(settings), openBus(settings)]);
    const admin = await connected(createClient(testSettings()).admin());
    const name = `other.${topic}`;
    const { resources } = await admin.describeConfigs({
      includeSynonyms: false,
      resources: [{ type: kafkajs.ConfigResourceTypes.TOPIC, name, configNames: ['delete.retention.ms'] }],
    });
    expect(resources[0].configEntries[0].configValue).toBe('7200000');
    expect(await admin.fetchTopicOffsets(name)).toHaveLength(5);
  });

  it('wait for the brokers that are listed, unless fewer copies will do', async () => {
    const down = (await freePorts(3)).map((port) => `127.0.0.1:${port}`);
    const kafkaBrokers = [required('TEST_KAFKA_BROKERS'), ...down].join();
    const waiting = await openBus({ kafkaBrokers }).catch((error) => error);
    expect(waiting).toBeInstanceOf(BusUnavailableError);
    expect(waiting.message).toContain('wait for 3 of the brokers in KAFKA_BROKERS, and only 1');
    await openBus({ kafkaBrokers, kafkaReplication: 1 });
    await openBus({ kafkaBrokers });
  });

  it('cannot have more copies than there are brokers', async () => {
    await expect(openBus({ kafkaReplication: 3 })).rejects.toThrow(/Kafka refused: Replication/);
  });
});

describe('a consumer', () => {
  it('gets one batch from several partitions', async () => {
    const bus = await openBus();
    await bus.publish(topic, numbered(21));
    const partitionsOfBatches: number[] = [];
    await bus.consume(options(), async (messages) => {
      partitionsOfBatches.push(new Set(messages.map(({ partition }) => partition)).size);
      // The first fetch can bring one partition alone. The others then arrive while this batch is in hand.
      if (partitionsOfBatches.length === 1 && messages.length < 21) await sleep(4000);
    });
    await drained(bus);
    expect(Math.max(...partitionsOfBatches)).toBeGreaterThan(1);
    expect(partitionsOfBatches.reduce((sum, count) => sum + count)).toBe(3);
  });

  it('stays in its group through a batch that outlasts the session, with more waiting', async () => {
    const bus = await openBus({ kafkaSessionTimeout: 4 });
    await bus.publish(topic, numbered(100));
    await bus.consume(options({ maxBatch: 5 }), async (messages) => {
      if (received.length === 0) await sleep(7000);
      await collect(messages);
    });
    await drained(bus);
    expect(ascending(numbersOf(received))).toEqual(upTo(100));
  });

  it('lets a new member take partitions while it is stuck in a batch, and nothing is lost', async () => {
    const [first, second] = [await openBus(), await openBus()];
    const stuck = gate();
    await first.publish(topic, numbered(210));
    await first.consume(options({ maxBatch: 5 }), (messages) => stuck.opened.then(() => collect(messages)));
    await second.consume(options(), collect);
    await eventually(() => expect(received.length).toBeGreaterThan(0));
    stuck.open();
    await drained(first);
    expect(ascending([...new Set(numbersOf(received))])).toEqual(upTo(210));
  });

  it('shows a failure after a crash, until a new consumer reads again', async () => {
    const bus = await openBus();
    await bus.publish(topic, numbered(3));
    const push = vi.spyOn(Dispatcher.prototype, 'push').mockImplementation(() => {
      throw new TypeError('a bug of ours');
    });
    const subscription = await bus.consume(options(), collect);
    await eventually(() => expect(subscription.failure?.message).toContain('a bug of ours'));
    push.mockRestore();
    await drained(bus);
    expect([received.length, subscription.failure]).toEqual([3, undefined]);
  });

  it('reaches a lag of zero after transactions, and skips an aborted one', async () => {
    const bus = await openBus();
    const producer = await otherProducer({ transactionalId: topic, retry: { retries: 20 } });
    for (const end of ['commit', 'abort'] as const) {
      const transaction = await producer.transaction();
      await transaction.send({
        topic: bus.fullName(topic),
        messages: numbered(4, end === 'commit' ? 0 : 100),
      });
      await transaction[end]();
    }
    await bus.consume(options(), collect);
    await drained(bus);
    expect(ascending(numbersOf(received))).toEqual(upTo(4));
  });

  it("reads gzip, snappy, lz4 and zstd from Kafka's own Java producer", async () => {
    const bus = await openBus();
    const source = join(import.meta.dirname, 'CompressedProducer.fixture.java');
    const java = ['-XX:TieredStopAtLevel=1', '-cp', required('TEST_KAFKA_CLASS_PATH'), source];
    await promisify(execFile)('java', [...java, required('TEST_KAFKA_BROKERS'), bus.fullName(topic)]);
    await bus.consume(options(), collect);
    await drained(bus);
    for (const codec of ['gzip', 'snappy', 'lz4', 'zstd']) {
      const values = received.filter(({ key }) => key === codec).map(({ value }) => String(value));
      expect(values, codec).toEqual(upTo(200).map((index) => index + '摘要'.repeat(200)));
    }
  });

  it('reads the bare Snappy block that librdkafka writes', async () => {
    const [bus, producer] = [await openBus(), await otherProducer()];
    kafkajs.CompressionCodecs[kafkajs.CompressionTypes.Snappy] = () => ({
      compress: ({ buffer }: { buffer: Buffer }) => Buffer.from(snappy.compress(buffer)),
    });
    await producer.send({
      topic: bus.fullName(topic),
      compression: kafkajs.CompressionTypes.Snappy,
      messages: numbered(9),
    });
    registerCodecs();
    await bus.consume(options(), collect);
    await drained(bus);
    expect(ascending(numbersOf(received))).toEqual(upTo(9));
  });
});

describe('an idle producer', () => {
  it('sets no timers', async () => {
    const bus = await openBus();
    await bus.publish(topic, numbered(1));
    const setTimeout = vi.spyOn(globalThis, 'setTimeout');
    await sleep(300);
    expect(setTimeout.mock.calls.length).toBeLessThan(5);
    setTimeout.mockRestore();
  });
});

describe('history', () => {
  async function pagesOf(bus: KafkaBus, name: string, range: HistoryRange, limit = Infinity) {
    const pages: HistoryPage[] = [];
    for await (const page of bus.history(name, range)) if (pages.push(page) === limit) break;
    return pages;
  }
  const numbersIn = (pages: HistoryPage[]) => ascending(numbersOf(pages.flatMap(({ messages }) => messages)));

  it('gives a time range of our own topic in pages, and resumes after any of them', async () => {
    const bus = await openBus();
    const padded = numbered(2000, 10).map(({ key, value }) => ({ key, value: value.padEnd(1000) }));
    const times: Date[] = [];
    for (const messages of [numbered(10), padded, numbered(10, 2010)]) {
      await sleep(5);
      times.push(new Date());
      await bus.publish(topic, messages);
    }
    const range = { from: times[1], to: times[2] };
    const head = await pagesOf(bus, bus.fullName(topic), range, 2);
    const rest = await pagesOf(bus, bus.fullName(topic), { ...range, resumeAt: head[1].position });
    expect(numbersIn([...head, ...rest])).toEqual(upTo(2010).slice(10));
    expect([head[1].remaining, rest.at(-1)!.remaining]).toEqual([numbersIn(rest).length, 0]);
    expect(await pagesOf(bus, bus.fullName(topic), { from: new Date() })).toEqual([]);
  });

  it("finds a range in another producer's topic, whose times are out of order", async () => {
    const bus = await openBus();
    const admin = await connected(createClient(testSettings()).admin());
    await admin.createTopics({ topics: [{ topic, numPartitions: 2 }], waitForLeaders: false });
    const start = Date.now() - 60_000;
    const messages = [1, 9, 4, 0, 8, 5, 2].map((second) => ({
      partition: 1,
      value: String(second),
      timestamp: String(start + 1000 * second),
    }));
    const producer = await otherProducer();
    await eventually(() => producer.send({ topic, messages }));
    const pages = await pagesOf(bus, topic, { from: new Date(start + 2000), to: new Date(start + 8000) });
    expect(numbersIn(pages)).toEqual([2, 4, 5]);
    await expect(pagesOf(bus, 'no-such-topic', {})).rejects.toThrow('no topic named no-such-topic');
  });
});

describe('security', () => {
  const kafkaTlsCa = required('TEST_TLS_CERT');
  const mutualTls = {
    kafkaBrokers: required('TEST_KAFKA_TLS_BROKERS'),
    kafkaTlsCert: kafkaTlsCa,
    kafkaTlsKey: required('TEST_TLS_KEY'),
  };
  const sasl = (kafkaSaslMechanism: string, kafkaSaslPassword = required('TEST_KAFKA_SASL_PASSWORD')) => ({
    kafkaBrokers: required('TEST_KAFKA_SASL_BROKERS'),
    kafkaSaslUsername: required('TEST_KAFKA_SASL_USERNAME'),
    kafkaSaslMechanism,
    kafkaSaslPassword,
    kafkaTlsCa,
  });

  it.each([
    ['a client certificate', { ...mutualTls, kafkaTlsCa }],
    ['SASL PLAIN', sasl('PLAIN')],
    ['SCRAM-SHA-256', sasl('scram-sha-256')],
    ['SCRAM-SHA-512', sasl('scram-sha-512')],
  ])('carries messages over TLS with %s', async (_, settings) => {
    const bus = await openBus(settings);
    await bus.publish(topic, numbered(3));
    await bus.consume(options(), collect);
    await eventually(() => expect(ascending(numbersOf(received))).toEqual(upTo(3)));
  });

  it('tells a wrong password and an unknown authority from a broker that is down', async () => {
    await expect(openBus(sasl('plain', 'wrong'))).rejects.toThrow(
      /Kafka refused: SASL PLAIN authentication failed/,
    );
    await expect(openBus(mutualTls)).rejects.toThrow(/Kafka refused: .*self.signed certificate/);
    const [closedPort] = await freePorts(1);
    await expect(openBus({ kafkaBrokers: `127.0.0.1:${closedPort}` })).rejects.toThrow(BusUnavailableError);
    expect(() => testBus({ kafkaSaslUsername: 'alone' })).toThrow('go together');
  });
});
