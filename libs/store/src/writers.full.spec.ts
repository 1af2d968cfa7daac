import { afterAll, beforeAll, expect, it } from 'vitest';
import { createTestDatabase } from '../../../apps/console/src/test-database.fixture.js';
import {
  HistoryRepository,
  openDatabase,
  PostRepository,
  SearchRepository,
  SummaryRepository,
} from './index.js';
import { WRITERS_LOCK } from './migrations/005-functions.js';
import { summarized } from './summarized.fixture.js';

let database, dataSource;
beforeAll(async () => {
  database = await openDatabase({ databaseUrl: await createTestDatabase() });
  ({ dataSource } = database);
});
afterAll(() => database.close());

async function accepted(...ids) {
  const rows = ids.map((id) => summarized(id));
  await new HistoryRepository(dataSource).admit(rows.map(({ post }) => ({ post, acceptedAt: Date.now() })));
  return rows;
}
const store = (rows, manager = dataSource) => new SummaryRepository(manager).store(rows);
const stored = async () =>
  (await dataSource.query('select post_id from summaries order by seq')).map((row) => row.post_id);
const remove = (id) => dataSource.query(`select zhaiyao_private.delete_posts('{test}', $1)`, [[id]]);

it.each(['commit', 'rollback'])(
  'lets a writer insert beside a slower one, and commit only after its %s',
  async (end) => {
    const [slow, quick] = await accepted(`slow-${end}`, `quick-${end}`);
    const before = await stored();
    const runner = dataSource.createQueryRunner();
    await runner.query('begin');
    await store([slow], runner.manager);
    const storing = store([quick]);
    const waitingAfterInsert = `select from pg_locks waiting join pg_locks held using (pid)
    where not waiting.granted and held.relation = 'zhaiyao_private.summaries'::regclass and held.mode = 'RowExclusiveLock'`;
    await expect.poll(() => dataSource.query(waitingAfterInsert), { timeout: 30_000 }).toHaveLength(1);
    expect(await stored()).toEqual(before);
    await runner.query(end);
    await runner.release();
    expect(await storing).toBe(1);
    expect(await stored()).toEqual([...before, ...(end === 'commit' ? [slow.post.id] : []), quick.post.id]);
  },
);

it('shows every seq in order, while writers overlap, repeat one another and fail, and posts are deleted', async () => {
  const rows = await accepted(...Array.from({ length: 400 }, (_, id) => `many-${id}`));
  let isWriting = true;
  const reader = async () => {
    while (isWriting) {
      const [{ last, seen, highest }] = await dataSource.query(`
        select (select value::integer from zhaiyao_private.counters where name = 'last_seq') as last,
          count(*)::integer + (select count(*)::integer from deletions) as seen, max(seq)::integer as highest
        from summaries`);
      // Only posts that have no row are deleted, so every number stays in use.
      expect([seen, highest <= last]).toEqual([last, true]);
    }
  };
  const writer = async (size, index) => {
    for (let at = index * 60; at < index * 60 + 100; at += size) {
      const batch = rows.slice(at, at + size);
      if (at % 7 === 0) {
        const failing = dataSource.transaction(async (manager) => {
          await manager.query(
            'select zhaiyao_private.reserve_range(3) from pg_advisory_xact_lock_shared($1, 0)',
            [WRITERS_LOCK],
          );
          await manager.query('select pg_sleep(0.005), 1 / (random() * 0)::integer');
        });
        await expect(failing).rejects.toThrow('division by zero');
      }
      if (at % 11 === 0) await remove((await accepted(`gone-${index}-${at}`))[0].post.id);
      await store(index % 2 ? batch.toReversed() : batch);
    }
  };
  await Promise.all([
    reader(),
    Promise.all([2, 3, 5, 8, 20, 4].map(writer)).finally(() => (isWriting = false)),
  ]);
  const ids = await stored();
  expect(ids.filter((id) => id.startsWith('many')).sort()).toEqual(rows.map(({ post }) => post.id).sort());
  expect(await new PostRepository(dataSource).counts()).toMatchObject({ stored: ids.length });
  expect(await new SearchRepository(dataSource).trends({})).toMatchObject({ posts: ids.length });
});
