import { expect, it } from 'vitest';
import { queryReadOnly } from './read-only.js';

/** What `zhaiyao sql` promises, on a database whose owner is a superuser. */
export function readOnlySuite(settings, asOwner) {
  async function readOnly(sql) {
    const pages = [];
    for await (const page of queryReadOnly(settings(), sql)) pages.push(page);
    return pages;
  }

  it('refuse whatever could change something', async () => {
    for (const sql of [
      'delete from zhaiyao_private.summaries',
      'with gone as (delete from zhaiyao_private.summaries returning 1) select * from gone',
      'select 1; commit; delete from zhaiyao_private.summaries',
      'select 1 into made',
      `copy (select 1) to stdout`,
      `do $$ begin reset role; execute 'copy (select 1) to stdout'; end $$`,
      '/* select */ prepare kept as select 1',
      'set default_transaction_read_only = on',
      'checkpoint',
      `select setval('zhaiyao_private.replays_id_seq', 9)`,
      `select PG_CATALOG . "set_config" /* a /* nested */ comment */ ('role', 'none', true)`,
      `select query_to_xml('select pg_stat' || '_reset()', true, true, '')`,
      'select pg_advisory_lock(1)',
      'select (1::bigint).pg_advisory_lock',
      String.raw`select U&"pg_advisory_loc\006b"(1)`,
      String.raw`select '\', pg_advisory_lock(1) --'`,
      String.raw`select e'\'', pg_advisory_lock(1) --'`,
      `select e'a' -- c\n'\\'', pg_advisory_lock(1) --'`,
      `select $a$ $$ ' $a$, 1 as b$$, pg_advisory_lock(1) --'$$`,
      'explain analyze select pg_cancel_backend(0)',
      `select pg_logical_emit_message(false, 'a', 'b')`,
      `select zhaiyao_private.own_volatile()`,
    ]) {
      await asOwner(`create or replace function zhaiyao_private.own_volatile() returns int return 1`);
      await expect(readOnly(sql), sql).rejects.toThrow(/read-only|multiple commands|not supported/);
    }
  });

  it('take any query, whatever its comments and strings say', async () => {
    await asOwner('create function own_stable() returns int stable return 1');
    for (const sql of [
      '-- delete, set_config(\nselect 1;',
      `/* do */ (select 1 where 'pg_advisory_lock(1)' <> $$set_config($$)`,
      'with setval as (values (1)) table setval',
      'select own_stable() where random() < 1 and clock_timestamp() >= now()',
      `select 1 where pg_total_relation_size('summaries') >= 0`,
    ]) {
      expect(await readOnly(sql), sql).toMatchObject([{ rows: [[1]] }]);
    }
    expect(await readOnly('show transaction_read_only')).toMatchObject([{ rows: [['on']] }]);
    expect((await readOnly('explain analyze select from summaries tail'))[0].columns).toEqual(['QUERY PLAN']);
  });

  it('come in pages, and name the columns of an empty result', async () => {
    const pages = await readOnly('select generate_series(1, 2000)');
    expect(pages.flatMap(({ rows }) => rows)).toHaveLength(2000);
    expect(await readOnly('select 1 as one where false')).toEqual([{ columns: ['one'], rows: [] }]);
  });
}
