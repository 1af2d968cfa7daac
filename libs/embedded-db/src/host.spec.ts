import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { hostEmbedded } from './host.js';

let data, host, server;
const warnings = [];

async function guest(config = {}) {
  const client = new pg.Client({ host: join(data, 'socket'), port: 5432, user: 'postgres', ...config });
  onTestFinished(() => client.end());
  await client.on('error', () => undefined).connect();
  return client;
}
const WRITABLE = { options: '-c default_transaction_read_only=off' };
const valuesOf = async (client, text) => (await client.query({ text, rowMode: 'array' })).rows.flat();

beforeAll(async () => {
  data = await mkdtemp(join(tmpdir(), 'zhaiyao-embedded-'));
  host = await hostEmbedded(data, (warning) => warnings.push(warning), { idleLimitMs: 1500 });
  server = new pg.Pool(host.config).on('error', () => undefined);
  await server.query('create table kept as select 1 as n');
});

afterAll(async () => {
  await server.end();
  await host.close();
  await rm(data, { recursive: true });
});

describe('a guest', () => {
  it('only reads, until it says otherwise', async () => {
    const client = await guest();
    await client.query('discard all');
    for (const statement of ['delete from kept', 'drop table kept', 'copy kept from stdin'])
      await expect(client.query(statement)).rejects.toThrow('read-only');
    await expect(client.query('alter system set fsync = off')).rejects.toThrow('not allowed');
    await client.query('set default_transaction_read_only = off');
    await server.query('select');
    await client.query('create view own as table kept; create role analyst; grant select on own to analyst');
    await expect((await guest()).query('drop view own')).rejects.toThrow('read-only');
    await (await guest(WRITABLE)).query('drop view own');
  });

  it('keeps its settings, and to itself', async () => {
    const names = ['timezone', 'search_path', 'client_encoding', 'session_authorization', 'role'];
    const settings = `select ${names.map((name) => `current_setting('${name}')`).join()}, current_user`;
    const before = await valuesOf(server, settings);
    const [first, second] = [
      await guest(),
      await guest({ options: '-c search_path=a,\\ 摘要 --timezone=PRC' }),
    ];
    await first.query(`set timezone = 'Asia/Tokyo'; set search_path = ''; set client_encoding = SQL_ASCII;
      set session authorization pg_monitor; set role pg_read_all_stats`);
    for (let turn = 0; turn < 2; turn++) {
      expect(await valuesOf(server, settings)).toEqual(before);
      expect((await valuesOf(second, settings)).slice(0, 2)).toEqual(['PRC', 'a, 摘要']);
      expect((await valuesOf(first, settings)).join()).toBe(
        'Asia/Tokyo,"",SQL_ASCII,pg_monitor,pg_read_all_stats,pg_read_all_stats',
      );
    }
    await expect(guest({ options: '-c timezone=Mars' })).rejects.toThrow('Mars');
  });

  it('takes its statements, locks and temporary tables with it', async () => {
    const client = await guest(WRITABLE);
    await client.query('prepare "a""b" as select 7; select pg_advisory_lock(1); create temp table kept ()');
    await (await guest()).end();
    expect(await valuesOf(client, 'execute "a""b"')).toEqual([7]);
    await client.end();
    const left = `select name from pg_prepared_statements
      union all select locktype from pg_locks where locktype = 'advisory'
      union all select relname from pg_class where relpersistence = 't'`;
    await vi.waitFor(async () => expect(await valuesOf(server, left)).toEqual([]), 30_000);
  });

  it('loses a transaction that it leaves idle', async () => {
    const client = await guest(WRITABLE);
    const ended = once(client, 'error');
    await client.query('begin; delete from kept');
    expect(await valuesOf(server, 'table kept')).toEqual([1]);
    expect(await ended).toMatchObject([{ code: '25P03' }]);
  });

  it.each(['simple', 'extended'])('is refused a COPY FROM STDIN in the %s protocol', async (queryMode) => {
    const copy = (await guest(WRITABLE)).query({ text: 'copy kept from stdin', queryMode });
    await expect(copy).rejects.toThrow('by INSERT only');
    expect(await valuesOf(server, 'table kept')).toEqual([1]);
    expect(warnings).toEqual([]);
  });
});

it('tells its client why Postgres has ended, and starts again with its rows', async () => {
  const client = await guest({ options: '-c client_encoding=GBK' });
  expect(await valuesOf(client, "select '摘'")).toEqual(['摘']);
  await expect(client.query("set client_encoding = GBK; select '摘'")).rejects.toThrow(
    'any encoding but UTF-8',
  );
  const timed = await guest();
  await timed.query("begin; set local transaction_timeout = '50ms'");
  const hasEnded = () => expect(timed.query('select 1')).rejects.toThrow('transaction timeout');
  await vi.waitFor(hasEnded, { interval: 300, timeout: 30_000 });
  expect(await valuesOf(server, 'update kept set n = n returning n')).toEqual([1]);
});
