import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { encodePost } from '#contracts';
import { DeadLetterRepository, openDatabase, ReplayRepository } from '#store';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { createClient } from '../libs/bus/src/kafka/client.js';
import { required, testSettings } from '../libs/bus/src/kafka/kafka.fixture.js';
import { findPostgres } from '../tools/cluster/postgres.js';
import { postsOf, startServer, temporaryFolder, until } from './zhaiyao.fixture.js';

const newKafka = () => ({
  KAFKA_BROKERS: required('TEST_KAFKA_BROKERS'),
  KAFKA_PREFIX: `losses-${randomUUID().slice(0, 8)}.`,
  KAFKA_PARTITIONS: '2',
});
const stores = (server, stored) =>
  until(async () => expect(await server.get('/v1/status')).toMatchObject({ stored, accepted: stored }));
const postgres = (program, ...args) => promisify(execFile)(join(findPostgres(), program), args);

it.concurrent("passes a data folder's backlog on to Kafka", async () => {
  const data = ['--data', await temporaryFolder()];
  const embedded = await startServer(['ingest', 'segmenter', ...data]);
  expect((await embedded.post('/v1/posts', postsOf('folder', 5))).status).toBe(202);
  await embedded.stop('SIGKILL');
  const server = await startServer(data, newKafka());
  await stores(server, 5);
  expect(await server.stop()).toBe(0);
});

it.concurrent(
  "counts what another's topic loses while a stage is down, and sends the posts again",
  async () => {
    const env = { ...newKafka(), DATABASE_URL: await createTestDatabase() };
    const admin = createClient(testSettings()).admin();
    const topic = {
      topic: `${env.KAFKA_PREFIX}posts`,
      configEntries: [{ name: 'retention.ms', value: '4000' }],
    };
    await admin.connect();
    await admin.createTopics({ topics: [topic], waitForLeaders: false }).finally(() => admin.disconnect());
    const ingest = await startServer(['ingest'], env);
    const posts = postsOf('expired', 3).map((post) => ({ ...post, author: '交通局', likes: 7 }));
    expect((await ingest.post('/v1/posts', posts)).status).toBe(202);
    await until(async () => expect((await ingest.get('/v1/status')).lost).toBe(3));
    const refusal = await ingest.post('/v1/posts', postsOf('refused', 1));
    expect([refusal.status, await refusal.text()]).toEqual([
      503,
      expect.stringContaining('segmenter catches up'),
    ]);
    expect(await (await fetch(`${ingest.url}/metrics`)).text()).toMatch(/^zhaiyao_lost_messages 3$/m);

    const stages = await startServer(['segmenter', 'selector', 'summarizer'], env);
    await stores(ingest, 3);
    const { text, created_at: posted_at } = posts[1];
    expect((await ingest.get('/v1/posts/expired/1')).summary).toMatchObject({
      text,
      posted_at,
      author: '交通局',
      likes: 7,
    });
    expect(await Promise.all([ingest.stop(), stages.stop()])).toEqual([0, 0]);
  },
);

describe.concurrent('a cluster', () => {
  const kafka = newKafka();
  let databaseUrl, server;

  it.sequential(
    'ends an ingest that lacks KAFKA_BROKERS, takes over its posts, and refuses the next',
    async () => {
      const alone = { DATABASE_URL: (databaseUrl = await createTestDatabase()) };
      const stray = await startServer(['ingest'], alone);
      expect((await stray.post('/v1/posts', postsOf('stray', 3))).status).toBe(202);
      server = await startServer([], { ...alone, ...kafka });
      await expect(startServer(['ingest'], alone)).rejects.toThrow('set KAFKA_BROKERS');
      await stores(server, 3);
      expect([stray.log(), await stray.stop()]).toEqual([expect.stringContaining('belongs to a cluster'), 1]);
    },
  );

  it.sequential('keeps a retried letter whose model has gone, with the place of its message', async () => {
    const database = await openDatabase({ data: 'unused', databaseUrl });
    const replays = new ReplayRepository(database.dataSource);
    const { id } = await replays.cancel((await replays.start({ hashtag: '无' })).id);
    const replay = {
      id,
      model: { folder: join(await temporaryFolder(), 'gone'), version: 'gone@0' },
      stored: true,
    };
    await new DeadLetterRepository(database.dataSource).add({
      identity: 'earlier',
      stage: 'summarizer',
      reason: 'it failed',
      topic: 'replay-posts',
      message: Buffer.from(encodePost({ post: postsOf('stray', 1)[0], replay }).value),
    });
    for (const offset of ['0', '1']) {
      expect((await server.post('/v1/dead-letters/retry', {})).status).toBe(202);
      const letter = {
        post_id: '0',
        reason: expect.stringContaining('gone@0'),
        topic: 'replay-keywords',
        offset,
      };
      await until(async () =>
        expect((await server.get('/v1/dead-letters')).dead_letters).toMatchObject([letter]),
      );
    }
    const [{ place }] = await database
      .query(`select concat_ws(':', topic, partition, "offset") as place from dead_letters`)
      .finally(() => database.close());
    expect(place).toMatch(/^replay-keywords:[01]:1$/);
    expect((await server.run('dead-letters', 'list')).stdout).toContain(place);
  });

  it.sequential('notices a restore from a backup, and names the replay that mends it', async () => {
    const [dump, restored] = [join(await temporaryFolder(), 'dump'), await createTestDatabase()];
    await postgres('pg_dump', '-Fc', '-f', dump, databaseUrl);
    const [revision] = postsOf('stray', 1, '更正：');
    await server.post('/v1/posts', [...postsOf('later', 4), revision]);
    await server.drained();
    expect((await server.get('/v1/status')).faults).toEqual({});
    await Promise.all([server.stop(), postgres('pg_restore', '-d', restored, dump)]);

    server = await startServer([], { DATABASE_URL: restored, ...kafka });
    const { stdout } = await server.run('status');
    expect(stdout.replace(/ +/g, ' ')).toContain('.posts | 2 | 1 | 168 h | yes | 0\n');
    const [, advice] = /`zhaiyao (replay --kafka-topic \S+ --from \S+)`/.exec(stdout);
    expect(server.log()).toContain(advice);
    expect((await server.run(...advice.split(' '), '--wait')).code).toBe(0);
    expect(await server.get('/v1/status')).toMatchObject({ stored: 7, lost: 0 });
    expect((await server.get('/v1/status')).faults).toEqual({});
    expect((await server.get('/v1/posts/stray/0')).summary.text).toBe(revision.text);
    expect(await server.stop()).toBe(0);
  });
});
