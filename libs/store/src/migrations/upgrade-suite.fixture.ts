import { randomUUID } from 'node:crypto';
import { DataSource } from 'typeorm';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { EmbeddedLog1700000000000 } from '../../../bus/src/embedded/log-migration.js';
import { openDatabase, SummaryRepository } from '../index.js';
import { summarized } from '../summarized.fixture.js';
import { InitialSchema } from './001-initial.js';

const FIRST_RELEASE_ROW = {
  source: 'test',
  text: '【新线来了】新线今天开通',
  headline: '新线来了',
  hashtags: [],
  fingerprint: 'old',
  summary: '新线开通',
  method: 'lccn',
  pieces: [],
  keywords: [],
  score: -0.5,
  model_version: 'm0',
  selector: 'encoder',
  search: {},
  terms: '{}',
};
const UNRECORDED = { title: '新线开通', kind: null, tone: null, cut: null };
const FILE = `select pg_relation_filenode('zhaiyao_private.summaries')`;

/** What must hold on both databases, when a process of the first release stays connected through an upgrade. */
export function testUpgrade(emptyDatabase: () => Promise<string>) {
  const analyst = `analyst_${randomUUID().slice(0, 8)}`;
  let old, database, before;
  const query = (sql) => database.dataSource.query(sql);
  const storeAsFirstRelease = (id) =>
    old.query('select zhaiyao_private.store_summaries($1)', [
      JSON.stringify([{ ...FIRST_RELEASE_ROW, post_id: id }]),
    ]);

  beforeAll(async () => {
    const url = await emptyDatabase();
    // The log's migration has a higher number than any of the store's, and has run already.
    const migrations = [EmbeddedLog1700000000000];
    old = await new DataSource({
      type: 'postgres',
      url,
      schema: 'zhaiyao_private',
      migrations: [InitialSchema, ...migrations],
      installExtensions: false,
      poolSize: 1,
    }).initialize();
    await old.query('create schema zhaiyao_private');
    await old.runMigrations();
    // Enough calls for the connection to settle on its cached plans.
    for (let id = 0; id < 8; id++) await storeAsFirstRelease(`${id}`);
    await old.query(`create view public.mine as select * from summaries join (select fingerprint, copies from copy_groups) groups using (fingerprint);
      create role ${analyst}; grant select on summaries, summary_versions, copy_groups to ${analyst}`);
    before = {
      rows: await old.query('select * from summaries order by post_id'),
      mine: await old.query('select * from mine order by post_id'),
      file: await old.query(FILE),
    };
    database = await openDatabase({ data: 'unused', databaseUrl: url }, { migrations });
  });
  afterAll(async () => {
    await old.query(`drop owned by ${analyst}; drop role ${analyst}`);
    await old.destroy();
    await database.close();
  });

  it.each(['summaries', 'summary_versions'])('keeps the rows of %s, with new columns last', async (view) => {
    const rows = await query(`select * from ${view} order by post_id`);
    expect(rows).toHaveLength(8);
    expect(rows.map(Object.entries)).toEqual(
      before.rows.map((row) => Object.entries({ ...row, ...UNRECORDED })),
    );
  });

  it('does not rewrite the table', async () => expect(await query(FILE)).toEqual(before.file));

  it("keeps a user's view and grants", async () => {
    expect(await query('select * from mine order by post_id')).toEqual(before.mine);
    const seen = await database.dataSource.transaction(async (manager) => {
      await manager.query(`set local role ${analyst}`);
      return manager.query(
        'select distinct title from summaries join summary_versions using (title) join copy_groups using (title)',
      );
    });
    expect(seen).toEqual([{ title: '新线开通' }]);
  });

  it('stores the rows of both releases', async () => {
    await storeAsFirstRelease('late');
    const row = summarized('new');
    const told = { title: '地铁新线来了', kind: 'news', tone: 'positive', cut: true };
    await new SummaryRepository(database.dataSource).store([
      { ...row, summary: { ...row.summary, ...told } },
    ]);
    expect(
      await query(`select title, kind, tone, cut from summaries where post_id > '9' order by post_id`),
    ).toEqual([UNRECORDED, told]);
    expect(await query(`select title from copy_groups where fingerprint = 'same'`)).toEqual([
      { title: told.title },
    ]);
  });
}
