import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import pg from 'pg';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { EmbeddedLogSchema } from '#bus';
import { openDatabase } from '#store';
import { required } from '../libs/bus/src/kafka/kafka.fixture.js';

const server = new pg.Pool({ connectionString: required('TEST_DATABASE_URL') });
const name = `access_${randomUUID().slice(0, 8)}`;

function urlWith(parts: Partial<URL>) {
  return Object.assign(new URL(required('TEST_DATABASE_URL')), { pathname: name, ...parts }).href;
}
const open = (search = '') => openDatabase({ data: 'unused', databaseUrl: urlWith({ search }) });

beforeAll(() => server.query(`create database ${name}`));
afterAll(() => server.end());

it('connects over TLS, and refuses a server whose certificate it cannot verify', async () => {
  const database = await open(`sslmode=verify-full&sslrootcert=${required('TEST_TLS_CERT')}`);
  expect(await database.dataSource.query('select ssl from pg_stat_ssl where pid = pg_backend_pid()')).toEqual(
    [{ ssl: true }],
  );
  await database.close();
  await expect(open('sslmode=verify-full')).rejects.toThrow(/self.signed certificate/);
});

it("lets the docs' read-only role read every view, and do nothing else", async () => {
  const docs = readFileSync(new URL('../docs/operations.md', import.meta.url), 'utf8');
  const database = await open();
  await database.dataSource.query(/```sql\n(create role[^`]+)```/.exec(docs)![1]);
  const views = await database.dataSource.query("select viewname from pg_views where schemaname = 'public'");
  await database.close();

  const analyst = new pg.Client(urlWith({ username: 'analyst', password: 'change-me' }));
  await analyst.connect();
  expect(views.length).toBeGreaterThanOrEqual(3);
  for (const { viewname } of views)
    expect((await analyst.query(`select * from ${viewname}`)).rows).toEqual([]);
  // The role's default is a convenience that its user can undo: the grants must hold by themselves.
  await analyst.query('set default_transaction_read_only = off');
  for (const statement of [
    'delete from summaries',
    "update summary_versions set summary = ''",
    'delete from dead_letters',
    'select * from zhaiyao_private.summaries',
    "select zhaiyao_private.store_summaries('[]')",
    'create table public.notes (note text)',
  ]) {
    await expect(analyst.query(statement), statement).rejects.toThrow(
      /permission denied|cannot (delete from|update) view/,
    );
  }
  await analyst.end();
});

it('names the privileges that a user lacks, and needs none on the database once its schemas are there', async () => {
  const user = `${name}_limited`;
  await server.query(`create database ${user}`);
  await server.query(`create role ${user} login password 'secret'`);
  const administrator = new pg.Client(urlWith({ pathname: user }));
  await administrator.connect();
  const databaseUrl = urlWith({ pathname: user, username: user, password: 'secret' });
  const openAsUser = () => openDatabase({ data: 'unused', databaseUrl }, { migrations: [EmbeddedLogSchema] });

  for (const [denied, remedy] of [
    ['database', 'create schema zhaiyao_private; revoke create on schema public from public'],
    ['schema zhaiyao_private', `grant usage, create on schema zhaiyao_private to ${user}`],
    ['schema public', `grant usage, create on schema public to ${user}`],
    ['database', `create schema zhaiyao_log authorization ${user}`],
  ]) {
    await expect(openAsUser()).rejects.toThrow(new RegExp(`denied for ${denied}.*needs USAGE and CREATE`));
    await administrator.query(remedy);
  }
  await administrator.end();
  const database = await openAsUser();
  expect(await database.query('select from summaries, zhaiyao_log.messages')).toEqual([]);
  await database.close();
});
