import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { BusUnavailableError, EmbeddedBus, EmbeddedLogSchema } from '#bus';
import { LedgerRepository, openDatabase, ReplayRepository } from '#store';
import { createTestDatabase } from '../../../../apps/console/src/test-database.fixture.js';
import { eventually, gate, numbered, numbersOf, upTo } from '../../../bus/src/bus-contract.fixture.js';
import { createClient } from '../../../bus/src/kafka/client.js';
import { deleteRecords } from '../../../bus/src/kafka/delete-records.js';
import { testBus, testSettings } from '../../../bus/src/kafka/kafka.fixture.js';
import { upkeepOptions } from './kafka-upkeep.js';

const SECOND = 1 / 3600;
const FIRST_RELEASE = {
  'retention.ms': '604800000',
  'message.timestamp.type': 'LogAppendTime',
  'min.insync.replicas': '1',
};
const admin = createClient(testSettings()).admin();
const buses = [];
let database, ledger;

beforeAll(async () => {
  const settings = { data: 'unused', databaseUrl: await createTestDatabase() };
  database = await openDatabase(settings, { migrations: [EmbeddedLogSchema] });
  ledger = new LedgerRepository(database.dataSource);
  await admin.connect();
});
afterAll(async () => {
  await Promise.all([admin.disconnect(), ...buses.map((bus) => bus.close())]);
  await database.close();
});

/** A pipeline of one stage and one partition, on a topic that exists already if it has a config. */
async function newPipeline(config?) {
  const topic = randomUUID();
  const name = `bus-test.${topic}`;
  if (config) {
    const configEntries = Object.entries(config).map(([name, value]) => ({ name, value }));
    await admin.createTopics({ topics: [{ topic: name, configEntries }], waitForLeaders: false });
  }
  const pipeline = {
    topic,
    name,
    received: [],
    async open(settings = {}) {
      const options = upkeepOptions(database, pino({ level: 'silent' }));
      const pipelines = [[{ topic, group: topic }]];
      const bus = testBus({ kafkaPartitions: 1, ...settings }, undefined, { ...options, pipelines });
      buses.push(bus);
      await bus.open([topic]);
      return bus;
    },
    consume: (bus, before = async () => {}) =>
      bus.consume({ topic, group: topic, maxBatch: 5 }, async (messages) => {
        await before();
        pipeline.received.push(...numbersOf(messages));
      }),
    drained: (bus) => eventually(async () => expect(await bus.lag(topic, topic)).toBe(0)),
    async readAll(bus) {
      const subscription = await pipeline.consume(bus);
      await pipeline.drained(bus);
      await subscription.stop();
    },
    low: async () => Number((await admin.fetchTopicOffsets(name))[0].low),
    /** What Kafka's retention does, at a moment of our choosing. */
    expire: (offset) => deleteRecords(admin, name, [{ partition: 0, offset: String(offset) }]),
    lost: async () => (await ledger.losses())[name],
    async config() {
      const resources = [{ type: kafkajs.ConfigResourceTypes.TOPIC, name }];
      const [{ configEntries }] = (await admin.describeConfigs({ resources })).resources;
      return Object.fromEntries(configEntries.map((entry) => [entry.configName, entry.configValue]));
    },
  };
  return pipeline;
}

it.concurrent.each([
  ['a new topic', undefined],
  ["the first release's topic", FIRST_RELEASE],
])('drops from %s only what is both read and old', async (_, config) => {
  const pipeline = await newPipeline(config);
  const bus = await pipeline.open({ kafkaRetentionHours: SECOND });
  expect(await pipeline.config()).toMatchObject({ 'retention.ms': '-1', 'retention.bytes': '-1' });
  await bus.publish(pipeline.topic, numbered(10));
  await pipeline.readAll(bus);
  await bus.publish(pipeline.topic, numbered(10, 10));
  await eventually(async () => expect(await pipeline.low()).toBe(10));
  await sleep(3000);
  await bus.publish(pipeline.topic, numbered(1, 20));
  await pipeline.readAll(bus);
  expect([pipeline.received, await pipeline.lost()]).toEqual([upTo(21), 0]);
});

it.concurrent(
  "keeps the retention and other settings of the first release's topic, and what is read but young",
  async () => {
    const pipeline = await newPipeline({
      ...FIRST_RELEASE,
      'retention.ms': '2592000000',
      'max.message.bytes': '2000000',
    });
    const bus = await pipeline.open();
    await bus.publish(pipeline.topic, numbered(10));
    await pipeline.readAll(bus);
    expect((await pipeline.open()).state).toEqual({
      topics: [{ name: pipeline.name, partitions: 1, replicas: 1, retentionHours: 720, keepsUnread: true }],
      faults: {},
    });
    expect([await pipeline.low(), (await pipeline.config())['max.message.bytes']]).toEqual([0, '2000000']);
  },
);

it.concurrent.each([
  ['only read and write', [], null],
  ['not delete', ['DESCRIBE_CONFIGS', 'ALTER_CONFIGS'], 168],
])('leaves a topic as it is, works and says so, for a user who may %s', async (_, more, retentionHours) => {
  const pipeline = await newPipeline(FIRST_RELEASE);
  const acl = ['READ', 'WRITE', ...more].map((operation) => ({
    resourceType: kafkajs.AclResourceTypes.TOPIC,
    resourceName: pipeline.name,
    resourcePatternType: kafkajs.ResourcePatternTypes.LITERAL,
    principal: 'User:*',
    host: '*',
    operation: kafkajs.AclOperationTypes[operation],
    permissionType: kafkajs.AclPermissionTypes.ALLOW,
  }));
  await admin.createAcls({ acl });
  await eventually(() => expect(pipeline.expire(0)).rejects.toThrow());
  const bus = await pipeline.open();
  await bus.publish(pipeline.topic, numbered(3));
  await pipeline.readAll(bus);
  expect(bus.state.topics).toMatchObject([{ keepsUnread: false, retentionHours }]);
  expect(Object.values(bus.state.faults)).toEqual([expect.stringMatching(/Kafka refused.*authoriz/i)]);
});

it.concurrent('never trims a topic that its owner keeps for ever', async () => {
  const pipeline = await newPipeline({ ...FIRST_RELEASE, 'retention.ms': '-1', 'delete.retention.ms': '1' });
  const bus = await pipeline.open();
  await bus.publish(pipeline.topic, numbered(10));
  await pipeline.readAll(bus);
  await pipeline.open({ kafkaRetentionHours: SECOND / 1000 });
  expect(await pipeline.low()).toBe(0);
});

it.concurrent(
  "stops accepting halfway to the retention of another's topic, until its stage has caught up",
  async () => {
    const pipeline = await newPipeline({ 'retention.ms': '4000' });
    const bus = await pipeline.open();
    await bus.publish(pipeline.topic, numbered(3));
    await eventually(() => expect(Object.values(bus.state.faults).join()).toContain('no posts are taken'));
    await expect(bus.publish(pipeline.topic, numbered(1))).rejects.toThrow(BusUnavailableError);
    await pipeline.consume(bus);
    await eventually(() => bus.publish(pipeline.topic, numbered(1, 3)));
    expect((await pipeline.config())['retention.ms']).toBe('4000');
  },
);

it.concurrent.each([0, 5])(
  'counts once what went unread after %i were read, and takes no more meanwhile',
  async (read) => {
    const pipeline = await newPipeline({});
    const bus = await pipeline.open();
    await bus.publish(pipeline.topic, numbered(read));
    if (read > 0) await pipeline.readAll(bus);
    await bus.publish(pipeline.topic, numbered(7, read));
    await pipeline.expire(read + 7);
    const [later] = await Promise.all([pipeline.open(), pipeline.open()]);
    expect(await pipeline.lost()).toBe(7);
    await expect(later.publish(pipeline.topic, numbered(1))).rejects.toThrow('no posts are taken');
    await pipeline.consume(later);
    await eventually(() => later.publish(pipeline.topic, numbered(1, 99)));
    await eventually(() => expect(pipeline.received).toEqual([...upTo(read), 99]));
    expect(await pipeline.lost()).toBe(7);
  },
);

it.concurrent('counts what goes from under a slow consumer', async () => {
  const pipeline = await newPipeline({});
  const bus = await pipeline.open();
  const [started, slow] = [gate(), gate()];
  const large = numbered(100).map(({ key, value }) => ({ key, value: value.padEnd(30_000) }));
  await bus.publish(pipeline.topic, large);
  await pipeline.consume(bus, () => (started.open(), slow.opened));
  await started.opened;
  await pipeline.expire(90).finally(slow.open);
  await eventually(() => expect(pipeline.received.at(-1)).toBe(99));
  expect(pipeline.received.length).toBeLessThan(100);
  expect(await pipeline.lost()).toBe(100 - pipeline.received.length);
});

it.concurrent.each(['a start', 'the next commit'])(
  'notices at %s that the database has gone back',
  async (when) => {
    const pipeline = await newPipeline();
    const gaps = async () => (await ledger.gaps()).filter(({ topic }) => topic === pipeline.name);
    const bus = await pipeline.open();
    await pipeline.consume(bus);
    await bus.publish(pipeline.topic, numbered(10));
    await pipeline.drained(bus);
    await pipeline.open();
    expect(await gaps()).toEqual([]);

    await database.query('update zhaiyao_private.kafka_partitions set stored = 9 where topic = $1', [
      pipeline.name,
    ]);
    if (when === 'a start') await pipeline.open();
    else await bus.publish(pipeline.topic, numbered(10)).then(() => pipeline.drained(bus));
    const [{ from }] = await gaps();
    expect(from.getTime()).toBeLessThan(Date.now());

    const replays = new ReplayRepository(database.dataSource);
    const decline = async (range) =>
      replays.cancel((await replays.start({ kafka_topic: pipeline.name, ...range })).id);
    await decline({ from: new Date().toISOString() });
    await decline({ hashtag: '地铁' });
    expect(await gaps()).toHaveLength(1);
    await decline({ from: from.toISOString() });
    await pipeline.open();
    expect(await gaps()).toEqual([]);
  },
);

it.concurrent("passes on the embedded log's backlog, once and in order", async () => {
  const pipeline = await newPipeline();
  const log = new EmbeddedBus((sql, parameters) => database.query(sql, parameters));
  await log.open([pipeline.topic]);
  await log.publish(pipeline.topic, numbered(1200));
  await eventually(async () => expect(await (await pipeline.open()).published(pipeline.topic)).toBe(1200));
  await pipeline.readAll(await pipeline.open());
  expect(pipeline.received).toEqual(upTo(1200));
});
