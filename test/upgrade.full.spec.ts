import { randomUUID } from 'node:crypto';
import { expect, it } from 'vitest';
import { openDatabase } from '#store';
import { required, testBus } from '../libs/bus/src/kafka/kafka.fixture.js';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { connected, expectWhole, fixture, restore } from './upgrade/upgrade-suite.fixture.js';
import { startServer } from './zhaiyao.fixture.js';

it("opens the first release's data and messages whole, on PostgreSQL and Kafka", async () => {
  const env = {
    DATABASE_URL: await createTestDatabase(),
    KAFKA_BROKERS: required('TEST_KAFKA_BROKERS'),
    KAFKA_PREFIX: `${randomUUID()}.`,
  };
  const before = await restore(env.DATABASE_URL);
  const bus = testBus({ kafkaPrefix: env.KAFKA_PREFIX });
  for (const line of fixture('kafka.jsonl').trim().split('\n')) {
    const { topic, ...message } = JSON.parse(line);
    await bus.open([topic]);
    await bus.publish(topic, [message]);
  }
  await bus.close();
  await expectWhole(await startServer([], env), env.DATABASE_URL, before);
}, 240_000);

it("stores both releases' rows over a connection that stays open through the upgrade", async () => {
  const databaseUrl = await createTestDatabase();
  await restore(databaseUrl);
  await connected(databaseUrl, async (client) => {
    const { rows } = await client.query('select * from zhaiyao_private.summaries where seq = 1');
    const store = (id, more = {}) =>
      client.query('select zhaiyao_private.store_summaries($1)', [
        JSON.stringify([{ ...rows[0], source: 'rolling', post_id: id, ...more }]),
      ]);
    // Enough calls for the connection to settle on its cached plans.
    for (let id = 0; id < 8; id++) await store(`${id}`);
    await (await openDatabase({ data: 'unused', databaseUrl })).close();
    await store('old');
    await store('new', { title: '集市开张', kind: 'news' });
    const stored = await client.query(
      `select title, kind from summaries where post_id in ('old', 'new') order by post_id`,
    );
    expect(stored.rows).toEqual([
      { title: '集市开张', kind: 'news' },
      { title: rows[0].summary, kind: null },
    ]);
  });
});
