import { randomUUID } from 'node:crypto';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, it } from 'vitest';
import {
  DeletionRepository,
  FollowerRepository,
  openDatabase,
  SummariesTopicRepository,
  SummaryRepository,
} from '#store';
import { eventually, gate } from '../../../libs/bus/src/bus-contract.fixture.js';
import { testBus } from '../../../libs/bus/src/kafka/kafka.fixture.js';
import { summarized } from '../../../libs/store/src/summarized.fixture.js';
import { createTestDatabase } from '../../console/src/test-database.fixture.js';
import { SummariesTopic } from './summaries-topic.js';

const bus = testBus({ kafkaPrefix: `${randomUUID()}.` });
const latest = new Map();
const replicas = [];
let database;

beforeAll(async () => {
  database = await openDatabase({ data: 'unused', databaseUrl: await createTestDatabase() });
  await bus.open([]);
  await bus.openCompacted('summaries');
  await bus.consume({ topic: 'summaries', group: 'downstream', maxBatch: 100 }, async (messages) => {
    for (const { key, value } of messages) latest.set(key, value && JSON.parse(value.toString()));
  });
});
afterAll(async () => {
  await Promise.all(replicas.map((replica) => replica.onModuleDestroy()));
  await Promise.all([bus.close(), database.close()]);
});

function startReplica(beforePublish = async () => {}) {
  const { dataSource } = database;
  const openCompacted = async (name) => {
    const topic = await bus.openCompacted(name);
    return { publish: (messages) => beforePublish().then(() => topic.publish(messages)) };
  };
  const repositories = [new FollowerRepository(dataSource), new SummariesTopicRepository(dataSource)];
  replicas.push(new SummariesTopic({ openCompacted }, pino({ level: 'silent' }), ...repositories));
  replicas.at(-1).onApplicationBootstrap();
  return replicas.at(-1);
}

async function store(id) {
  const row = summarized(id);
  await new SummaryRepository(database.dataSource).store([row]);
  const remove = () => new DeletionRepository(database.dataSource).delete([row.post]);
  return { key: `${row.post.source}/${encodeURIComponent(id)}`, remove };
}

const keysKept = () => database.query('select from zhaiyao_private.deletions where post_id is not null');

it('sends a row that was stored before it, through a failure, then its tombstone, and forgets the key', async () => {
  const { key, remove } = await store('甲/1');
  const failures = [new Error('Kafka is unavailable')];
  const replica = startReplica(async () => {
    if (failures.length > 0) throw failures.pop();
  });
  const [{ row }] = await database.query('select to_json(s) as row from summaries s');
  await eventually(() => expect(latest.has(key)).toBe(true));
  const { schema, posted_at, summarized_at, ...columns } = latest.get(key);
  expect([schema, Date.parse(summarized_at)]).toEqual(['zhaiyao.summary/1', Date.parse(row.summarized_at)]);
  expect(posted_at && Date.parse(posted_at)).toBe(row.posted_at && Date.parse(row.posted_at));
  expect(row).toMatchObject(columns);

  await remove();
  await eventually(async () => expect([latest.get(key), await keysKept()]).toEqual([null, []]));
  await replica.onModuleDestroy();
});

it('deletes a post again that a stalled replica sends after its tombstone', async () => {
  const [stalled, resumed] = [gate(), gate()];
  const { key, remove } = await store('late');
  startReplica(() => (stalled.open(), resumed.opened));
  await stalled.opened;
  try {
    await database.query('update zhaiyao_private.followers set leased_until = now()');
    await remove();
    startReplica();
    await eventually(async () => expect([latest.get(key), await keysKept()]).toEqual([null, []]));
    latest.delete(key);
  } finally {
    resumed.open();
  }
  await eventually(async () => expect([latest.get(key), await keysKept()]).toEqual([null, []]));
});
