import { randomBytes } from 'node:crypto';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { openDatabase, ReplayRepository } from '#store';
import { UniqueReplays } from '../libs/store/src/migrations/004-unique-replays.js';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';

let database, replays;

beforeAll(async () => {
  database = await openDatabase({ data: 'unused', databaseUrl: await createTestDatabase() });
  replays = new ReplayRepository(database.dataSource);
});
afterAll(() => database.close());

it('starts one replay for the same request on ten connections at once', async () => {
  const ids = new Set();
  const request = { hashtag: randomBytes(5000).toString('hex'), from: '2025-01-01T00:00:00Z' };
  const reordered = { from: request.from, hashtag: request.hashtag };
  for (let round = 1; round <= 20; round++) {
    const started = await Promise.all(
      Array.from({ length: 10 }, (_, index) => replays.start(index % 2 ? request : reordered)),
    );
    for (const { id } of started) ids.add(id);
    expect(ids.size).toBe(round);
    await replays.cancel(started[0].id);
  }
});

it('resumes the same replay when it is paused or has failed', async () => {
  const { id } = await replays.start({ hashtag: '地铁' });
  await replays.pause(id);
  expect(await replays.start({ hashtag: '地铁' })).toMatchObject({ id, state: 'running' });
  await replays.fail(id, 'no model');
  expect(await replays.start({ hashtag: '地铁' })).toMatchObject({ id, state: 'running', error: null });
});

it('keeps one of the replays that were started twice before the upgrade', async () => {
  const states = await database.dataSource.transaction(async ({ queryRunner }) => {
    await new UniqueReplays().down(queryRunner);
    await queryRunner.query(`insert into zhaiyao_private.replays (request, state)
      select '{}', unnest(array['done', 'paused', 'running', 'running'])`);
    await new UniqueReplays().up(queryRunner);
    return queryRunner.query(`select state from zhaiyao_private.replays where request = '{}' order by id`);
  });
  expect(states.map(({ state }) => state)).toEqual(['done', 'cancelled', 'running', 'cancelled']);
});
