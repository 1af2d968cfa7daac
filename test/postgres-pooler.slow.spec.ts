import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { startPgBouncer } from '../tools/cluster/pgbouncer.js';
import { postsOf, startServer, temporaryFolder, until, zhaiyao } from './zhaiyao.fixture.js';

async function throughPgBouncer(mode) {
  const { pooler, url } = await startPgBouncer(await temporaryFolder(), await createTestDatabase(), mode);
  onTestFinished(async () => void (await pooler.stop('SIGKILL')));
  return url;
}

it('works through transaction pooling, and lets one process at a time have the log', async () => {
  const env = { DATABASE_URL: await throughPgBouncer('transaction') };
  const first = await startServer(['ingest'], env);
  expect((await first.post('/v1/posts', postsOf('pooled', 5))).status).toBe(202);
  await expect(startServer(['ingest'], env)).rejects.toThrow('another zhaiyao process uses this database');
  const pool = new pg.Pool({ connectionString: env.DATABASE_URL });
  const { rows } = await pool.query(
    `select backend_xmin from pg_stat_activity join pg_locks using (pid)
     where locktype = 'advisory' and datname = current_database()`,
  );
  await pool.end();
  expect(rows, 'the claim holds up no vacuum').toEqual([{ backend_xmin: null }]);
  await first.stop('SIGKILL');

  const second = await startServer([], env);
  await until(async () => expect(await second.get('/v1/status')).toMatchObject({ stored: 5, dead: 0 }));
  const { stdout } = await zhaiyao(['sql', 'select count(*) from summaries', '--format', 'csv'], env);
  expect(stdout).toMatch(/count\r\n5\r\n$/);
  expect(await second.stop()).toBe(0);
}, 240_000);

it.each([
  ['session', { password: 'wrong' }, 'authentication failed'],
  ['session', { pathname: 'absent' }, 'does not exist'],
  ['session', { search: 'options=-c%20jit%3Doff' }, 'unsupported startup parameter'],
  ['statement', {}, 'not allowed in statement pooling mode'],
])('does not wait for %s pooling that refuses %j', async (mode, parts, reason) => {
  const DATABASE_URL = Object.assign(new URL(await throughPgBouncer(mode)), parts).href;
  await expect(startServer(['ingest'], { DATABASE_URL })).rejects.toThrow(reason);
});
