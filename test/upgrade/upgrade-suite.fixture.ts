import { readFileSync } from 'node:fs';
import pg from 'pg';
import { expect } from 'vitest';
import { until } from '../zhaiyao.fixture.js';

export const fixture = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');

const RELATIONS = ['summaries', 'summary_versions', 'copy_groups', 'dead_letters', 'copies_by_author'];
const IN_FLIGHT = ['at-segmenter', 'at-selector', 'at-summarizer'];
const TABLE_FILE = `select pg_relation_filenode('zhaiyao_private.summaries')`;
const FEEDS = 'select polled_at, posts from zhaiyao_private.feeds';

export async function connected(config, work) {
  const client = new pg.Client(config);
  await client.connect();
  return work(client).finally(() => client.end());
}

/** All that the user's role can read, with each row as its [column, value] pairs in order. */
async function read(client) {
  const seen = { file: (await client.query(TABLE_FILE)).rows, feeds: (await client.query(FEEDS)).rows };
  await client.query('begin; set local role upgrade_reader');
  for (const name of RELATIONS)
    seen[name] = (await client.query(`select * from ${name}`)).rows.map(Object.entries);
  await client.query('rollback');
  return seen;
}

/** Loads the dump into an empty database, and gives what can be read there. */
export const restore = (config) =>
  connected(config, async (client) => {
    await client.query('do $$ begin create role upgrade_reader; exception when duplicate_object then end $$');
    await client.query(`${fixture('dump.sql')} reset all`);
    return read(client);
  });

/** What must hold once a server has started on the restored database, with the posts in flight on its bus. */
export async function expectWhole(server, config, before) {
  const status = () => server.get('/v1/status');
  await until(async () => expect(await status()).toMatchObject({ accepted: 10, stored: 9, dead: 2 }));

  const after = await connected(config, read);
  expect(RELATIONS.map((name) => before[name].length)).toEqual([6, 8, 5, 2, 6]);
  expect(RELATIONS.map((name) => after[name].length)).toEqual([9, 11, 8, 2, 9]);
  // A view may gain columns, at its end.
  for (const name of RELATIONS) {
    const kept = after[name].map((row) => row.slice(0, before[name][0].length));
    expect(kept, name).toEqual(expect.arrayContaining(before[name]));
  }
  expect(after).toMatchObject({ file: before.file, feeds: before.feeds });

  const rows = Object.fromEntries(after.summaries.map(Object.fromEntries).map((row) => [row.post_id, row]));
  expect(rows[3]).toMatchObject({ title: rows[3].summary, kind: null, tone: null, cut: null });
  for (const id of IN_FLIGHT) expect(rows[id]).toMatchObject({ summary: expect.stringMatching(/.{4}/) });
  expect(await server.get('/v1/replays/1')).toMatchObject({ state: 'done', done: 2 });
  const found = await server.get(`/v1/summaries?q=${encodeURIComponent('自习座位')}`);
  expect(found.items).toMatchObject([{ post_id: '3', summary: rows[3].summary }]);

  // The post is stored this time, and the broken message fails again.
  expect(await server.run('dead-letters', 'retry', '1', '2')).toMatchObject({ code: 0 });
  await server.drained();
  expect(await status()).toMatchObject({ accepted: 10, stored: 10, dead: 1 });
  const letters = JSON.parse((await server.run('dead-letters', 'list', '--json')).stdout);
  expect(letters).toMatchObject([{ id: '3', payload: '{"text": "断' }]);

  // Its posts can be sent again, revised and deleted, and the user's role sees that in the new views.
  const [same, edited, gone] = before.summaries.map(Object.fromEntries);
  const sent = [same, { ...edited, text: `更正：${edited.text}` }].map(({ source, post_id: id, text }) => ({
    source,
    id,
    text,
    likes: 3,
  }));
  expect(await (await server.post('/v1/posts', sent)).json()).toMatchObject({ unchanged: 1, revised: 1 });
  expect(await server.run('delete', '--source', gone.source, '--id', gone.post_id, '--yes')).toMatchObject({
    code: 0,
  });
  await server.drained();
  expect(await status()).toMatchObject({ accepted: 9, stored: 9 });
  const [, , { rows: changes }] = await connected(config, (client) =>
    client.query(`begin; set local role upgrade_reader;
      select (select summary from revisions) as earlier, (select count(*)::int from deletions) as deleted,
        (select count(*)::int from summaries where likes = 3) as liked, (select state from replays); rollback`),
  );
  expect(changes).toEqual([{ earlier: edited.summary, deleted: 1, liked: 2, state: 'done' }]);
}
