import { randomUUID } from 'node:crypto';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import kafkajs from 'kafkajs';
import pg from 'pg';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openDatabase, SummaryRepository } from '#store';
import { required, testBus } from '../libs/bus/src/kafka/kafka.fixture.js';
import { summarized } from '../libs/store/src/summarized.fixture.js';
import { expectRecordsKept } from './records.fixture.js';
import { otherModel, postsOf, startServer, until, zhaiyao } from './zhaiyao.fixture.js';

const admin = new pg.Pool({ connectionString: required('TEST_DATABASE_URL') });
const kafka = new kafkajs.Kafka({
  brokers: required('TEST_KAFKA_BROKERS').split(','),
  logLevel: kafkajs.logLevel.NOTHING,
});
const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
const prefix = `system-${randomUUID().slice(0, 8)}.`;
let env, ingest, stages, summarizer, database;

async function newDatabase() {
  const pathname = `system_${randomUUID().slice(0, 8)}`;
  await admin.query(`create database ${pathname}`);
  return Object.assign(new URL(required('TEST_DATABASE_URL')), { pathname }).href;
}

const count = async (from) => Number((await database.query(`select count(*) from ${from}`)).rows[0].count);
const produce = (topic, values) => producer.send({ topic, messages: values.map((value) => ({ value })) });

beforeAll(async () => {
  env = {
    DATABASE_URL: await newDatabase(),
    KAFKA_BROKERS: required('TEST_KAFKA_BROKERS'),
    KAFKA_PREFIX: prefix,
    KAFKA_PARTITIONS: '2',
  };
  database = new pg.Pool({ connectionString: env.DATABASE_URL });
  const apps = [['ingest'], ['segmenter', 'selector'], ['summarizer']];
  [ingest, stages, summarizer] = await Promise.all(apps.map((names) => startServer(names, env)));
  await producer.connect();
});

afterAll(() => Promise.all([producer.disconnect(), database.end(), admin.end()]));

it("stores ingest's posts and another producer's, and buries broken messages", async () => {
  expect((await ingest.post('/v1/posts', postsOf('http', 10))).status).toBe(202);
  const plain = postsOf('plain', 5).map((post) => JSON.stringify(post));
  await produce(`${prefix}posts`, [...plain, '{oops', '{"id": "typed", "text": 7}']);
  await ingest.drained();

  expect(await summarizer.get('/v1/status')).toMatchObject({
    deployment: 'cluster',
    accepted: 15,
    stored: 15,
    dead: 2,
  });
  expect(await ingest.get('/v1/posts/default/typed')).toMatchObject({
    state: 'dead',
    dead_letter: { stage: 'segmenter', reason: expect.stringContaining('text must be a string') },
  });
  expect(stages.log()).toContain('"post":"default/typed"');
  const { stdout } = await zhaiyao(['sql', 'select count(*) from summaries', '--format', 'csv'], env);
  expect(stdout).toMatch(/count\r\n15\r\n$/);
});

it('lists dead letters, and lists one again after a retry that fails', async () => {
  const list = async () => JSON.parse((await ingest.run('dead-letters', 'list', '--json')).stdout);
  const [first, second] = await list();
  expect((await ingest.run('dead-letters', 'retry', first.id)).code).toBe(0);
  await ingest.drained();
  const after = await list();
  expect(after).toMatchObject([second, { payload: first.payload }]);
  expect(after[1].id).not.toBe(first.id);
});

it('replays our topic with another model, through a kill of ingest', async () => {
  expect(await summarizer.stop()).toBe(0);
  const range = ['--kafka-topic', `${prefix}posts`, '--model', await otherModel('second'), '--json'];
  const { id } = JSON.parse((await ingest.run('replay', ...range)).stdout);
  await until(async () => expect((await ingest.get('/v1/status')).replay_lag.summarizer).toBeGreaterThan(0));
  await ingest.stop('SIGKILL');
  [ingest, summarizer] = await Promise.all([startServer(['ingest'], env), startServer(['summarizer'], env)]);

  const { stdout } = await ingest.run('replay', '--resume', String(id), '--wait', '--json');
  expect(JSON.parse(stdout)).toMatchObject({ state: 'done', done: 18, unreadable: 3 });
  expect([await count('summary_versions'), await count('summaries'), await count('dead_letters')]).toEqual([
    30, 15, 2,
  ]);
});

it('replays a named topic by time, and names one that does not exist', async () => {
  const topic = `${prefix}archive`;
  const topics = kafka.admin();
  await topics.connect();
  await topics.createTopics({ topics: [{ topic, configEntries: [{ name: 'retention.ms', value: '-1' }] }] });
  await topics.disconnect();
  const messages = postsOf('archive', 6).map((post) => ({
    value: JSON.stringify(post),
    timestamp: String(Date.parse(post.created_at)),
  }));
  await producer.send({ topic, messages });

  const range = ['--from', '2025-01-01T00:02:00Z', '--to', '2025-01-01T00:05:00Z'];
  expect((await ingest.run('replay', '--kafka-topic', topic, ...range, '--wait')).code).toBe(0);
  expect(await count(`summaries where source = 'archive'`)).toBe(3);
  expect(await ingest.run('replay', '--kafka-topic', 'absent', '--wait')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no topic named absent'),
  });
});

it('revises, replays and deletes posts', async () => {
  await expectRecordsKept(ingest, async (text) => (await database.query({ text, rowMode: 'array' })).rows);
}, 240_000);

it('migrates once for writers that start together, and shows their rows with no gap', async () => {
  const settings = { data: 'unused', databaseUrl: await newDatabase() };
  const writers = await Promise.all([1, 2, 3, 4].map(() => openDatabase(settings)));
  const gaps = () =>
    writers[0].dataSource.query(
      'select (coalesce(max(seq), 0) - count(*))::int as gaps from zhaiyao_private.summaries',
    );
  const write = async ({ dataSource }, writer) => {
    for (let round = 0; round < 30; round++) {
      await new SummaryRepository(dataSource).store([
        summarized(`${writer}-${round}`),
        summarized('shared', `m${writer}`),
      ]);
      expect(await gaps()).toEqual([{ gaps: 0 }]);
    }
  };
  await Promise.all(writers.map(write));
  expect(await writers[0].dataSource.query('select count(*)::int from summaries')).toEqual([{ count: 121 }]);
  await Promise.all(writers.map((writer) => writer.close()));
});

it('trusts with KAFKA_TLS the authorities of Node and NODE_EXTRA_CA_CERTS', async () => {
  const tls = {
    ...env,
    KAFKA_BROKERS: required('TEST_KAFKA_SASL_BROKERS'),
    KAFKA_TLS: 'true',
    KAFKA_SASL_MECHANISM: 'plain',
    KAFKA_SASL_USERNAME: required('TEST_KAFKA_SASL_USERNAME'),
    KAFKA_SASL_PASSWORD: required('TEST_KAFKA_SASL_PASSWORD'),
  };
  const authority = required('TEST_TLS_CERT');
  await expect(startServer(['ingest'], tls)).rejects.toThrow(/self.signed/);
  const server = await startServer(['ingest'], { ...tls, NODE_EXTRA_CA_CERTS: authority });
  expect(await server.stop()).toBe(0);
});

it('makes one dead letter of a corrupt compressed batch, and goes on', async () => {
  const own = { ...env, DATABASE_URL: await newDatabase(), KAFKA_PREFIX: `corrupt-${prefix}` };
  const bus = testBus({ kafkaPrefix: own.KAFKA_PREFIX, kafkaPartitions: 1 });
  await bus.open(['posts']).finally(() => bus.close());
  const topic = bus.fullName('posts');
  const messages = postsOf('corrupt', 3).map((post) => ({ value: JSON.stringify(post) }));
  await producer.send({ topic, messages, compression: kafkajs.CompressionTypes.GZIP });
  const log = await open(join(required('TEST_KAFKA_DATA'), `${topic}-0`, `${'0'.repeat(20)}.log`), 'r+');
  await log.write('damage', 100).finally(() => log.close());
  await producer.send({ topic, messages });

  const server = await startServer(['segmenter'], own);
  await until(async () =>
    expect(await server.get('/v1/status')).toMatchObject({ dead: 1, lag: { segmenter: 0, selector: 3 } }),
  );
  expect((await server.run('dead-letters', 'list', '--json')).stdout).toContain('offsets 0 to 2 is corrupt');
  expect(await server.stop()).toBe(0);
});
