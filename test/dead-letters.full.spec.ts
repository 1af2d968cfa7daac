import { randomBytes, randomUUID } from 'node:crypto';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { DeadLetterRepository, openDatabase } from '#store';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { required } from '../libs/bus/src/kafka/kafka.fixture.js';
import { startServer } from './zhaiyao.fixture.js';

let database, letters, server, ids;
const listed = async () => (await letters.list('0', 10)).map(({ id }) => id);

beforeAll(async () => {
  const databaseUrl = await createTestDatabase();
  database = await openDatabase({ data: 'unused', databaseUrl });
  letters = new DeadLetterRepository(database.dataSource);
  server = await startServer(['ingest'], {
    DATABASE_URL: databaseUrl,
    KAFKA_BROKERS: required('TEST_KAFKA_BROKERS'),
    KAFKA_PREFIX: `letters-${randomUUID().slice(0, 8)}.`,
  });
});
afterAll(() => database.close());

beforeEach(async () => {
  await letters.delete(undefined);
  for (const bytes of [10, 2 ** 21, 10]) {
    const message = randomBytes(bytes);
    await letters.add({
      identity: randomUUID(),
      stage: 'segmenter',
      reason: 'not JSON',
      topic: 'posts',
      message,
    });
  }
  ids = await listed();
});

it('retries the letters around one that is too large for Kafka, and reports it', async () => {
  const { code, stdout, stderr } = await server.run('dead-letters', 'retry', '--json');
  expect(JSON.parse(stdout)).toEqual({
    retried: 2,
    failed: [{ id: ids[1], reason: expect.stringContaining('larger') }],
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining('dead-letters delete')]);
  expect(await listed()).toEqual([ids[1]]);
  expect((await server.get('/v1/status')).lag.segmenter).toBe(2);
});

it('deletes the letters that are named, and all only when told to', async () => {
  expect(await server.run('dead-letters', 'delete')).toMatchObject({ code: 1 });
  expect((await server.post('/v1/dead-letters/delete', {})).status).toBe(400);
  expect((await server.post('/v1/dead-letters/delete', { ids: [ids[0], '999999'] })).status).toBe(404);
  expect(await server.run('dead-letters', 'delete', ids[1])).toMatchObject({
    code: 0,
    stdout: 'Deleted 1.\n',
  });
  expect(await listed()).toEqual([ids[0], ids[2]]);
  expect(await server.run('dead-letters', 'delete', '--all')).toMatchObject({
    code: 0,
    stdout: 'Deleted 2.\n',
  });
});
