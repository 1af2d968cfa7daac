import { expect } from 'vitest';
import { postsOf } from './zhaiyao.fixture.js';

/** Revises, replays and deletes posts as a user does. `sql` gives each row as an array. */
export async function expectRecordsKept(server, sql) {
  const send = async (posts) => (await server.post('/v1/posts', posts)).json();
  const json = async (...command) => JSON.parse((await server.run(...command, '--json')).stdout);
  const tally = async () =>
    (await sql(`select count(*)::int from summary_versions where source = 'notices'`))[0][0];
  const whole = postsOf('notices', 40, '#公告#').map((post) => ({ ...post, author: '交通局' }));
  const cut = whole.map((post) => ({
    ...post,
    text: `${post.text.slice(0, 36)}…展开全文`,
    created_at: null,
  }));
  const before = await server.get('/v1/status');

  expect(await send(cut)).toMatchObject({ accepted: 40, new: 40 });
  expect(await send(whole)).toMatchObject({ new: 0, revised: 40 });
  const other = { ...whole[0], text: '新图书馆今天开放。', author: '文化局' };
  expect(await send([{ text: '' }, other, ...cut.map((post) => ({ ...post, likes: 7 }))])).toMatchObject({
    new: 1,
    unchanged: 40,
    renamed: [{ index: 1, id: expect.stringMatching(/^[0-9a-f]{24}$/) }],
  });
  await server.drained();
  expect(
    await sql(`select s.text, r.text, likes::int, posted_at is not null, r.summary <> ''
      from summaries s join revisions r using (source, post_id) where source = 'notices' order by post_id::int`),
  ).toEqual(whole.map(({ text }, index) => [text, cut[index].text, 7, true, true]));
  expect((await server.get('/v1/posts/notices/%207.0')).summary).toMatchObject({
    likes: 7,
    seq: expect.any(Number),
  });

  const trial = [
    'replay',
    '--hashtag',
    '公告',
    '--to',
    '2025-01-01 08:03',
    '--model',
    'models/lccn-small',
    '--wait',
  ];
  const replayed = () =>
    sql(`select count(*)::int from summaries where source = 'notices' and replay_id is not null`);
  expect(await json(...trial, '--trial')).toMatchObject({ added: 3, changed: 0, skipped: 0 });
  expect([await tally(), await replayed()]).toEqual([44, [[0]]]);
  const { id } = await json(...trial);
  expect(await sql(`select added, changed, skipped from replays where replay_id = ${id}`)).toEqual([
    [0, 3, 0],
  ]);
  expect(await json('replay', '--hashtag', '公告', '--wait')).toMatchObject({
    added: 0,
    changed: 3,
    skipped: 37,
  });

  expect(await server.run('delete', '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--source'),
  });
  expect((await server.run('delete', '--author', '交通局')).stdout).toContain('would delete 40 posts');
  const deleteOne = async (post) =>
    (await fetch(`${server.url}/v1/posts/notices/${post}`, { method: 'DELETE' })).status;
  expect([await deleteOne('0'), await deleteOne('0'), await deleteOne('absent')]).toEqual([200, 200, 404]);
  expect(await json('delete', '--source', 'notices', '--yes')).toMatchObject({ deleted: 40 });
  expect(await send(whole)).toMatchObject({ deleted: 40 });
  await server.drained();
  expect(await tally()).toBe(0);
  expect(await server.get('/v1/status')).toMatchObject({ accepted: before.accepted, stored: before.stored });

  expect(await json('delete', '--undo', '--source', 'notices', '--id', '5')).toEqual({ lifted: 1 });
  expect(await send(whole)).toMatchObject({ new: 1, deleted: 39 });
  await server.drained();
  expect(await tally()).toBe(1);
}
