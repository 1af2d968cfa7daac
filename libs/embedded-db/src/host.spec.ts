import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { expect, it, onTestFinished, vi } from 'vitest';
import { hostEmbedded } from './host.js';

it('tells its client why Postgres has ended, and starts again with its rows', async () => {
  const data = await mkdtemp(join(tmpdir(), 'zhaiyao-embedded-'));
  const host = await hostEmbedded(data, () => undefined);
  onTestFinished(() => host.close().then(() => rm(data, { recursive: true })));
  const [first, second] = [1, 2].map(() => new pg.Client(host.config).on('error', () => undefined));
  await first.connect();
  await first.query('create table kept as select 1 as n');
  await first.query("begin; set local idle_in_transaction_session_timeout = '50ms'");
  const hasEnded = () => expect(first.query('select 1')).rejects.toThrow('idle-in-transaction timeout');
  await vi.waitFor(hasEnded, { interval: 300, timeout: 30_000 });
  await second.connect();
  expect((await second.query('table kept')).rows).toEqual([{ n: 1 }]);
});
