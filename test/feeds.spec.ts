import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { rssOf } from '../apps/ingest/src/feeds/feeds.fixture.js';
// From the build, since it starts a process and a thread.
import { hostEmbedded } from '../dist/libs/embedded-db/src/index.js';
import { polled, serveFeeds, tablesWith } from './feeds.fixture.js';
import { connected, restore } from './upgrade/upgrade-suite.fixture.js';
import { root, startServer, temporaryFolder } from './zhaiyao.fixture.js';

const TEXTS = [
  '青禾市图书馆下月起延长开放到晚上十点，周末还将增设少儿阅读专场，市民凭借书证即可入馆。',
  '云溪镇的跨河大桥今天上午通车，两岸居民进城的时间从五十分钟缩短到十五分钟。',
  '白鹭湖公园本周六举办秋季菊花展，共展出三百多个品种，展期一个月，免费向游客开放。',
];
const TIMES = ['2024-05-31T10:00:00Z', '2024-05-31T23:30:00Z', '2024-06-02T04:05:00Z'].map(
  (time) => new Date(time),
);
const FIXTURES = join(root, 'apps/ingest/src/feeds/fixtures');
const CASES = readdirSync(FIXTURES);

const atomOf = (text, updated) =>
  `<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><content>${text}</content><updated>${updated}</updated></entry></feed>`;
const itemOf = (guid, text, link = guid) =>
  `<guid>${guid}</guid><link>https://example.com/${link}</link><description>${text}</description>`;
const sharedOf = (...texts) => rssOf(...texts.map((text, index) => itemOf('N/A', text, index)));

const documents = Object.fromEntries(CASES.map((name) => [name, readFileSync(join(FIXTURES, name))]));
Object.assign(documents, {
  atom: atomOf('已有2人受伤', '2024-05-31T10:00:00Z'),
  shared: sharedOf('大桥封闭', '停水3小时'),
  refusing: rssOf(itemOf('long', '长'.repeat(20_001)), '<guid>empty</guid>', itemOf('good', '河水上涨')),
});
const tags = {};
const NAMED = Object.keys(documents);

let server, config, urlOf, firstRelease;
const query = (sql, ...values) => connected(config, async (client) => (await client.query(sql, values)).rows);
const rowsOf = (source) =>
  query('select * from summaries where source = $1 order by posted_at, url, text', source);
const settled = () => polled(server, NAMED.length + 2);

/** Turns two sources of the first release's dump into feeds without names, of which one was still being polled. */
async function storeAsFeeds(client) {
  for (const [name, feed] of [
    ['town', 'listed'],
    ['fair', 'unlisted'],
  ]) {
    const source = urlOf(feed).replace(/^http:\/\/([\d.]+):\d+/, '$1');
    const swap = (text) => `replace(${text}, '"${name}"', '"${source}"')`;
    const swapBytes = (bytes) => `convert_to(${swap(`convert_from(${bytes}, 'UTF8')`)}, 'UTF8')`;
    await client.query(`
      update zhaiyao_private.summaries set source = '${source}' where source = '${name}';
      update zhaiyao_private.accepted_posts set source = '${source}' where source = '${name}';
      update zhaiyao_private.dead_letters set source = '${source}', identity = ${swap('identity')},
        payload = ${swap('payload')}, retry_message = ${swapBytes('retry_message')} where source = '${name}';
      update zhaiyao_log.messages set value = ${swapBytes('value')}`);
  }
  await client.query('update zhaiyao_private.feeds set url = $1, error = $1', [urlOf('listed')]);
  return (await client.query('select * from summaries')).rows;
}

beforeAll(async () => {
  urlOf = await serveFeeds(documents, tags);
  const data = await temporaryFolder();
  const host = await hostEmbedded(data, console.error);
  ({ config } = host);
  await restore(config);
  firstRelease = await connected(config, storeAsFeeds).finally(() => host.close());
  const textOf = (id) => firstRelease.find((row) => row.post_id === id).text;
  // The first release lost the second item of the guid 3.
  documents.listed = rssOf(
    itemOf('4', textOf('4')),
    itemOf('3', '渡口今天停航', 'lost'),
    itemOf('3', textOf('3')),
  );
  documents.unlisted = rssOf(itemOf('fair', textOf('fair')));
  tags.listed = '"1"';

  const feeds = [...NAMED.map((name) => `${name}=${urlOf(name)}`), urlOf('listed'), urlOf('unlisted')];
  const flags = feeds.flatMap((feed) => ['--feed', feed.replace('://', '://me:SECRET@')]);
  server = await startServer(['--data', data, '--feed-interval', '0.5', '--log-level', 'debug', ...flags]);
  await settled();
}, 240_000);

it.each(CASES)('reads %s', async (name) => {
  const endings = {
    'feed-gb18030.xml': ['😀', '😀', '😀'],
    'feed-gbk-cut-character.xml': ['', '\uFFFD ...', ''],
  };
  const isUndated = name === 'feed-zone-8000.xml';
  expect(await rowsOf(name)).toMatchObject(
    TEXTS.map((text, index) => ({
      text: text + (endings[name]?.[index] ?? ''),
      posted_at: isUndated ? null : TIMES[index],
      url: `https://example.com/${name === 'feed-same-link.xml' ? 'news' : index + 1}`,
      ...(!name.includes('same') && { post_id: `https://example.com/${index + 1}` }),
    })),
  );
  const { feeds } = await server.get('/v1/status');
  expect(feeds.find(({ source }) => source === name)).toMatchObject({ healthy: true, posts: 3 });
  const warnings = server
    .log()
    .split('\n')
    .filter((line) => line.includes(name) && line.includes('no date'));
  expect(warnings).toHaveLength(isUndated ? 3 : 0);
});

it("moves the first release's feeds to sources without secrets, and doubles no post", async () => {
  const sources = await query(`
    select source, array_agg(post_id order by post_id) as ids from summaries
    where source like '127.0.0.1%' group by source order by count(*)`);
  const source = expect.stringMatching(/^127\.0\.0\.1~[\da-f]{12}$/);
  expect(sources).toMatchObject([{ source, ids: ['fair'] }, { source }]);
  expect(sources[1].ids.filter((id) => id.length !== 24)).toEqual(
    '1 2 3 4 5 at-segmenter at-selector at-summarizer'.split(' '),
  );
  expect(sources[1].ids).toHaveLength(9);
  expect(await query('select from revisions')).toEqual([]);

  expect(await server.get(`/v1/posts/${sources[1].source}/refused`)).toMatchObject({ state: 'dead' });
  expect(await server.run('dead-letters', 'retry', '2')).toMatchObject({ code: 0 });
  await server.drained();
  expect(await server.get(`/v1/posts/${sources[1].source}/refused`)).toMatchObject({ state: 'summarized' });
  const [{ count }] = await query('select count(*)::integer from summaries');
  expect(await server.get('/v1/status')).toMatchObject({ accepted: count, stored: count });
});

it('shows, logs and stores no secret of an address', async () => {
  const metrics = await (await fetch(`${server.url}/metrics`)).text();
  const status = [(await server.run('status')).stdout, JSON.stringify(await server.get('/v1/status'))];
  expect([metrics, server.log(), ...status].join()).not.toContain('SECRET');
  expect(await tablesWith(config, 'SECRET')).toEqual([]);
  expect(await tablesWith(config, '河水上涨')).toContain('summaries');
});

it('makes a dead letter of a refused item, once', async () => {
  const letters = () =>
    query(`select id, post_id, reason from dead_letters where source = 'refusing' order by id`);
  const [long, empty, ...others] = await letters();
  expect([long, empty, others]).toMatchObject([
    { post_id: 'long', reason: expect.stringContaining('20,000 characters') },
    { post_id: 'empty', reason: expect.stringContaining('text is missing') },
    [],
  ]);
  expect(await rowsOf('refusing')).toMatchObject([{ post_id: 'good' }]);
  await server.post(
    '/v1/dead-letters/delete',
    { ids: [String(empty.id)] },
    { 'content-type': 'application/json' },
  );
  await settled();
  expect(await letters()).toEqual([long]);
});

it('takes an edit as a revision', async () => {
  documents.atom = atomOf('已有20人受伤', '2024-06-01T10:00:00Z');
  documents.shared = sharedOf('大桥封闭', '停水8小时');
  await settled();
  expect(await rowsOf('atom')).toMatchObject([{ post_id: '1', text: '已有20人受伤' }]);
  expect(await rowsOf('shared')).toMatchObject([{ text: '大桥封闭' }, { text: '停水8小时' }]);
  expect(await query('select text from revisions order by source')).toEqual([
    { text: '已有2人受伤' },
    { text: '停水3小时' },
  ]);
});

it('brings no deleted post back, edited or not, until that is undone', async () => {
  const [, { post_id: id }] = await rowsOf('shared');
  for (const key of ['atom/1', `shared/${id}`])
    expect((await fetch(`${server.url}/v1/posts/${key}`, { method: 'DELETE' })).status).toBe(200);
  documents.shared = sharedOf('大桥封闭', '停水9小时');
  tags.shared = '"1"';
  await settled();
  expect([await rowsOf('atom'), await rowsOf('shared')]).toMatchObject([[], [{ text: '大桥封闭' }]]);
  expect(await tablesWith(config, '停水[389]小时')).toEqual([]);

  expect(await server.run('delete', '--undo', '--source', 'shared', '--yes')).toMatchObject({ code: 0 });
  await settled();
  expect(await rowsOf('shared')).toMatchObject([{}, { post_id: id, text: '停水9小时' }]);
});
