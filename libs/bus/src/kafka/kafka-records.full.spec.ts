import { randomUUID } from 'node:crypto';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import { afterAll, beforeAll, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import type { IncomingMessage } from '../bus.js';
import { eventually, numbered, numbersOf } from '../bus-contract.fixture.js';
import { createClient } from './client.js';
import { required, testBus, testSettings } from './kafka.fixture.js';

const { CompressionCodecs, CompressionTypes, Partitioners } = kafkajs;
const bus = testBus({ kafkaPrefix: '' });
const kafka = createClient(testSettings());
const admin = kafka.admin();
let topic: string;

async function createTopic(config = {}) {
  const configEntries = Object.entries<string>(config).map(([name, value]) => ({ name, value }));
  await admin.createTopics({ topics: [{ topic, numPartitions: 1, configEntries }], waitForLeaders: false });
  await bus.open([topic]);
}

async function newProducer(config = {}) {
  const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner, ...config });
  onTestFinished(() => producer.disconnect());
  await producer.connect();
  return producer;
}

const newTransaction = async () =>
  (await newProducer({ transactionalId: randomUUID(), retry: { retries: 20 } })).transaction();

/** Consumes the topic until no lag is left. */
async function consumed() {
  const received: IncomingMessage[] = [];
  const options = { group: randomUUID(), topic, maxBatch: 50 };
  const subscription = await bus.consume(options, async (messages) => void received.push(...messages));
  await eventually(async () => expect(await bus.lag(options.group, topic)).toBe(0));
  await subscription.stop();
  return received;
}

async function replayed() {
  const received: IncomingMessage[] = [];
  for await (const { messages } of bus.history(topic, {})) received.push(...messages);
  return received;
}

beforeAll(() => admin.connect());
beforeEach(() => void (topic = randomUUID()));
afterAll(() => Promise.all([bus.close(), admin.disconnect()]));

describe.each(Object.entries({ consumed, replayed }))('%s messages', (_, read) => {
  it.each(['GZIP', 'None'] as const)('go on after a batch that the disk has damaged (%s)', async (codec) => {
    await createTopic();
    const producer = await newProducer();
    const send = (first) =>
      producer.send({ topic, compression: CompressionTypes[codec], messages: numbered(3, first) });
    const log = await open(join(required('TEST_KAFKA_DATA'), `${topic}-0`, `${'0'.repeat(20)}.log`), 'r+');
    for (const first of [0, 3, 6, 9]) {
      await send(first);
      if (first % 2) await log.write('damage', (await log.stat()).size - 16);
    }
    await log.close();
    expect((await read()).map(({ fault, value }) => fault ?? Number(value))).toEqual([
      ...[0, 1, 2, expect.stringContaining('offsets 3 to 5 is corrupt')],
      ...[6, 7, 8, expect.stringContaining('offsets 9 to 11 is corrupt')],
    ]);
  });

  it('go on after a batch that the broker can decompress and we cannot', async () => {
    await createTopic();
    const producer = await newProducer();
    await producer.send({ topic, compression: CompressionTypes.GZIP, messages: numbered(3) });
    await producer.send({ topic, messages: numbered(1, 3) });
    const codec = vi.spyOn(CompressionCodecs, CompressionTypes.GZIP as never);
    onTestFinished(() => codec.mockRestore());
    codec.mockReturnValue({ decompress: () => Promise.reject(new TypeError('unknown frame')) } as never);
    expect(await read()).toMatchObject([
      { offset: '2', fault: expect.stringContaining('unknown frame'), value: expect.any(Buffer) },
      { offset: '3', fault: undefined },
    ]);
  });

  it('leave out aborted transactions, however they overlap', async () => {
    await createTopic();
    const [outer, inner, kept] = [await newTransaction(), await newTransaction(), await newTransaction()];
    const send = (sender, value, key?) => sender.send({ topic, messages: [{ key, value: String(value) }] });
    await send(outer, 100);
    await send(kept, 0);
    await send(inner, 101);
    await inner.abort();
    await send(outer, 102, Buffer.alloc(4));
    await send(await newProducer(), 1);
    await send(outer, 103);
    await send(kept, 2);
    await outer.abort();
    await kept.commit();
    // Seven messages and three markers, which the broker writes a moment later.
    await eventually(async () => expect(await bus.published(topic)).toBe(10));
    expect(numbersOf(await read())).toEqual([0, 1, 2]);
  });

  it('end in a compacted topic, whose batches have lost some or all of their records', async () => {
    await createTopic({
      'cleanup.policy': 'compact',
      // A segment for each batch, which compaction cannot merge. A fetch reads only one segment.
      'segment.index.bytes': '12',
      'segment.ms': '1',
      'min.cleanable.dirty.ratio': '0',
    });
    const send = (producer, keys, value) =>
      producer.send({ topic, messages: keys.map((key) => ({ key, value: String(value) })) });
    const [idempotent, producer] = [await newProducer({ idempotent: true }), await newProducer()];
    await send(producer, ['a', 'b', 'c'], 0);
    // The broker keeps the header of an idempotent producer's last batch, even with no record left in it.
    await send(idempotent, ['b', 'c'], 100);
    for (const [index, key] of ['b', 'c', 'd'].entries()) await send(producer, [key], index + 1);
    await eventually(async () => expect(numbersOf(await read())).toEqual([0, 1, 2, 3]));
  });
});

it('ends a replay whose remaining messages are deleted under it', async () => {
  await createTopic();
  await bus.publish(
    topic,
    numbered(2000).map(({ key, value }) => ({ key, value: value.padEnd(2000) })),
  );
  const pages = [];
  // The admin learns the topic's leader.
  await admin.fetchTopicOffsets(topic);
  for await (const page of bus.history(topic, {})) {
    if (pages.push(page) > 1) continue;
    await admin.deleteTopicRecords({ topic, partitions: [{ partition: 0, offset: '-1' }] });
  }
  expect(pages.at(-1)).toMatchObject({ messages: [], remaining: 0 });
});
