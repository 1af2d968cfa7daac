import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { pageSchema, trendsSchema } from '#contracts';
import { readPosts } from '#posts';
import { HistoryRepository, type StoreSettings } from '#store';
import { eventsOf, startConsole, summarized } from './console.fixture.js';

const RAIN = '江城今夜有大暴雨，请减少外出';
const TRICKY = `=1+1 <script>alert("x")</script> 100% O'Neil a_b\\`;
const LONG_ID = '4987654321098765432';
const POSTS = [
  {
    id: 'rain',
    text: `#暴雨预警#${RAIN}`,
    created_at: '2024-05-30 23:00',
    keywords: ['暴雨'],
    kind: 'news',
    tone: 'negative',
  },
  {
    id: 'metro',
    text: '【新线来了】地铁5号线开通，可用NFC乘车',
    created_at: '2024-05-31 08:00',
    keywords: ['地铁'],
    kind: 'advert',
    tone: 'positive',
  },
  {
    id: 'repost',
    text: `转发微博//@气象台:${RAIN}`,
    created_at: '2024-05-31 09:00',
    keywords: ['暴雨'],
    kind: 'chatter',
    tone: 'negative',
  },
  {
    id: 'flood',
    text: '#暴雨预警#😀暴雨过后，地铁恢复运行',
    created_at: '2024-05-31 10:00',
    keywords: ['暴雨', '地铁'],
    headline: '@市民：积水已退',
    title: '@市民：积水已退',
    kind: 'opinion',
    tone: 'positive',
    cut: true,
  },
  { id: LONG_ID, text: TRICKY, created_at: '2024-05-01 10:00' },
];

/** What must hold on both databases. */
export function testConsole(settings: () => Promise<StoreSettings>) {
  let api: Awaited<ReturnType<typeof startConsole>>;
  const search = async (query) => pageSchema.parse(await (await api.get('', query)).json());
  const idsOf = async (query) => (await search(query)).items.map(({ post_id }) => post_id);
  const exported = async (query) =>
    parse(Buffer.from(await (await api.get('/export', query)).arrayBuffer()), { bom: true, columns: true });

  beforeAll(async () => {
    api = await startConsole(await settings());
    await api.store(...POSTS);
    await api.store({ ...POSTS[1], modelVersion: 'second', length: 7 });
    // As the first release stored it.
    await api.dataSource.query(
      'update zhaiyao_private.summaries set title = null, cut = null where post_id = $1',
      [LONG_ID],
    );
  });
  afterAll(() => api.close());

  describe('search', () => {
    it.each([
      [{ q: '', from: '' }, ['flood', 'repost', 'metro', LONG_ID]],
      [{ q: '江城', collapse: 'false' }, ['repost', 'rain']],
      [{ q: '地铁　暴雨' }, ['flood']],
      [{ q: '铁' }, ['flood', 'metro']],
      [{ q: 'nfc' }, ['metro']],
      [{ q: '地铁开通' }, []],
      [{ hashtag: '#暴雨预警#' }, ['flood', 'rain']],
      [{ hashtag: '暴雨预警', q: '江城' }, ['rain']],
      [{ from: '2024-05-31', to: '2024-05-31T09:00' }, ['metro']],
      [{ from: '2024-05-30', to: '2024-05-30T16:00Z' }, ['rain']],
      [{ fingerprint: RAIN, collapse: 'false' }, ['repost', 'rain']],
      [{ query: '（ＮＦＣ OR #暴雨预警#） -江城' }, ['flood', 'metro']],
      [{ query: '-kind:news -tone:positive source:Default', q: '' }, ['repost', LONG_ID]],
      [{ query: "“１００％ o'neil”" }, [LONG_ID]],
      [{ query: '地铁', q: '暴雨' }, ['flood']],
      [{ q: '地铁 OR 暴雨', query: ' ' }, []],
      [{ q: '积水' }, ['flood']],
      [{ kind: 'news, opinion' }, ['flood', 'rain']],
      ['kind=news&kind=advert', ['metro', 'rain']],
      [{ exclude_kind: 'advert,chatter' }, ['flood', 'rain', LONG_ID]],
      [{ tone: 'positive', exclude_kind: 'advert', kind: '' }, ['flood']],
      ...['%', '_', '\\', "O'Neil", '<script>'].map((q) => [{ q }, [LONG_ID]]),
    ])('finds %j', async (query, ids) => expect(await idsOf(query)).toEqual(ids));

    it('counts copies, and gives the newest summary of a post', async () => {
      expect((await search({})).items.slice(1, 3)).toMatchObject([
        { copies: 2 },
        { copies: 1, model_version: 'second' },
      ]);
    });

    it('counts only the copies that match', async () => {
      expect((await search({ query: '江城 kind:news' })).items).toMatchObject([{ copies: 1 }]);
      expect((await search({ q: '江城', from: '2024-05-31' })).items).toMatchObject([{ copies: 1 }]);
    });

    it('gives the title, kind, tone and cut, also of a row that has none', async () => {
      expect((await search({ exclude_kind: 'news,advert,chatter' })).items).toMatchObject([
        { title: '@市民：积水已退', kind: 'opinion', tone: 'positive', cut: true },
        { title: '=1+1', summary: '=1+1', kind: null, tone: null, cut: null },
      ]);
    });

    it.each([
      ['', 'kind'],
      ['/trends', 'exclude_kind'],
      ['/export', 'tone'],
      ['/stream', 'kind'],
    ])('refuses at %j an unknown %s', async (route, name) => {
      const response = await api.get(route, { [name]: ',spam' });
      expect([response.status, (await response.json()).message]).toEqual([
        400,
        expect.stringMatching(`^${name}: "spam" is not one of `),
      ]);
    });

    it.each(['', '/trends', '/export', '/stream'])('refuses at %j an unknown filter', async (route) => {
      const response = await api.get(route, { auther: 'x' });
      expect([response.status, (await response.json()).message]).toEqual([
        400,
        expect.stringContaining('"auther"'),
      ]);
    });

    it.each(['', '/trends', '/export', '/stream'])('points at %j to the fault of a query', async (route) => {
      expect(await (await api.get(route, { query: '暴雨 (地铁' })).json()).toEqual({
        statusCode: 400,
        message: 'query: "(" at character 4: this bracket is never closed',
        code: 'unclosed_bracket',
        position: 3,
        length: 1,
      });
    });

    it.each([{ from: '昨天' }, { cursor: 'x' }, { q: '\0' }, { limit: '0' }])(
      'refuses %j by name',
      async (query) => {
        const response = await api.get('', query);
        expect([response.status, (await response.json()).message]).toEqual([
          400,
          expect.stringContaining(Object.keys(query)[0]),
        ]);
      },
    );
  });

  it('counts posts by Beijing day, and ranks hashtags', async () => {
    expect(trendsSchema.parse(await (await api.get('/trends')).json())).toEqual({
      posts: 5,
      undated: 0,
      truncated: false,
      bucket_seconds: 86_400,
      timeline: [
        { start: '2024-04-30T16:00:00.000Z', posts: 1 },
        { start: '2024-05-29T16:00:00.000Z', posts: 1 },
        { start: '2024-05-30T16:00:00.000Z', posts: 3 },
      ],
      hashtags: [{ hashtag: '暴雨预警', posts: 2 }],
    });
    expect(await (await api.get('/trends', { q: '没有' })).json()).toMatchObject({ posts: 0, timeline: [] });
    expect(await (await api.get('/trends', { tone: 'negative' })).json()).toMatchObject({ posts: 2 });
  });

  it('runs no query for a client that has gone while it waited for a connection', async ({
    onTestFinished,
  }) => {
    const { dataSource } = api;
    const pool = dataSource.driver.master;
    const queries = vi.spyOn(dataSource.logger, 'logQuery');
    onTestFinished(() => queries.mockRestore());
    const connections = await Promise.all(Array.from({ length: pool.options.max }, () => pool.connect()));
    const client = new AbortController();
    const requests = ['/trends', '/export'].map((route) => api.get(route, {}, { signal: client.signal }));
    await expect.poll(() => pool.waitingCount, { timeout: 30_000 }).toBe(2);
    client.abort();
    await Promise.allSettled(requests);
    await expect.poll(api.openResponses, { timeout: 30_000 }).toBe(0);
    for (const connection of connections) connection.release();
    await dataSource.query('select 1');
    expect(queries.mock.calls.map(([sql]) => sql)).toEqual(['select 1']);
  });

  it('exports long ids and formulas as text', async () => {
    expect(await exported({ q: '%' })).toMatchObject([{ post_id: `${LONG_ID}\t`, text: `'${TRICKY}` }]);
  });

  it('exports times of Beijing, and a title as text', async () => {
    expect(await exported({ kind: 'opinion' })).toMatchObject([
      {
        posted_at: '2024-05-31T10:00:00.000+08:00',
        beijing_time: '2024-05-31 10:00:00',
        title: "'@市民：积水已退",
        kind: 'opinion',
        tone: 'positive',
        cut: 'true',
      },
    ]);
  });

  it('exports posts that are imported as they were sent', async ({ onTestFinished }) => {
    const folder = mkdtempSync(join(tmpdir(), 'zhaiyao-export-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const path = join(folder, 'summaries.csv');
    writeFileSync(path, await (await api.get('/export', { kind: 'news,advert,chatter' })).text());
    const posts = [];
    for await (const { post } of readPosts(path)) posts.unshift(post);
    expect(posts).toStrictEqual(POSTS.slice(0, 3).map((fields) => summarized(fields).post));
  });

  describe('the recipes of docs/sql.md', () => {
    const docs = readFileSync(new URL('../../../docs/sql.md', import.meta.url), 'utf8');
    const recipes = [...docs.matchAll(/^### (.+)\n[^`]*?(?:`\w+`[^`]*?)*```sql\n([^`]+)```/gm)];
    const expected = {
      "A hashtag's timeline": [
        { day: '2024-05-30', posts: '1' },
        { day: '2024-05-31', posts: '1' },
      ],
      'Who writes about a keyword': [{ author: '江城发布', posts: '1', reposts: '3' }],
      "An author's posts": [{ title: '@市民：积水已退', reposts: '3', comments: null, likes: '4' }],
      "A day's widest reach": [{ author: '江城发布', reach: '7' }, { reach: '0' }, { reach: '0' }],
      'Incremental loads': ['rain', 'repost', 'flood', LONG_ID, 'metro'].map((post_id) => ({
        post_id,
        deleted: false,
      })),
      'Rising keywords': [
        { keyword: '地铁', last_day: '2', rise: '3.00' },
        { keyword: '暴雨', last_day: '2' },
      ],
      'The most repeated stories': [{ copies: '2', title: '江城今夜' }],
      'The tone of each hashtag': [
        { hashtag: '暴雨预警', posts: '2', opinions: '1', negative_percent: '50' },
      ],
      'A replay compared': [
        { headline: '新线来了', old_summary: '地铁5号', new_summary: '地铁5号线开通', new_model: 'second' },
      ],
      'Where each word came from': POSTS.map(() => expect.toSatisfy((row) => row.word === row.in_the_post)),
    };
    beforeAll(() =>
      api.dataSource.query(`
        update zhaiyao_private.summaries set author = '江城发布', reposts = 3, likes = 4 where post_id = 'flood';
        update zhaiyao_private.summaries set replay_id = 1 where model_version = 'second'`),
    );
    it('are all run', () => expect(recipes).toHaveLength(docs.split('```sql').length - 1));
    it.each(recipes.map(([, title, sql]) => [title, sql]))('%s', async (title, sql) => {
      expect(await api.dataSource.query(sql)).toMatchObject(expected[title]);
    });
  });

  it('pages through a common word, with all its posts at one time', async () => {
    const ids = Array.from({ length: 2100 }, (_, index) => `many-${index}`);
    await api.store(...ids.map((id) => ({ id, text: `#常见#常用词出现在${id}`, created_at: '2023-01-01' })));
    for (const query of [{ q: '常用' }, { hashtag: '常见', collapse: 'true' }]) {
      expect((await exported(query)).map(({ post_id }) => post_id)).toEqual(ids.toReversed());
    }
  });

  describe('the stream', () => {
    it('goes on from a page, with its filter', async () => {
      const after = (await search({ limit: 1 })).last_event_id;
      await api.store({ id: 'other', text: '与此无关的帖子' }, { id: 'before', text: '台风\n\ndata: 来了' });
      const events = eventsOf(await api.get('/stream', { after, q: '台风' }));
      expect((await events.next()).value).toEqual({ id: after, data: null });
      expect((await events.next()).value.data.post_id).toBe('before');
      await api.store({ id: 'later', text: '台风已经过去了' });
      expect((await events.next()).value.data.post_id).toBe('later');
      await events.return();
    });

    it('can be polled, a part at a time', async () => {
      const poll = async (after) => (await api.get('/changes', { after, query: '台风' })).json();
      let changes = await poll(0);
      expect(changes).toEqual({ items: [], last_event_id: '1000', more: true });
      while (changes.more) changes = await poll(changes.last_event_id);
      expect(changes.items.map(({ post_id }) => post_id)).toEqual(['before', 'later']);
      expect(await poll(changes.last_event_id)).toEqual({ ...changes, items: [] });
    });

    it('charts no post without a date', async () => {
      expect(await (await api.get('/trends', { q: '台风' })).json()).toMatchObject({
        posts: 2,
        undated: 2,
        timeline: [],
      });
    });

    it('leaves out the excluded kinds', async () => {
      const after = (await search({ limit: 1 })).last_event_id;
      await api.store(
        { id: 'sale', text: '全场五折', kind: 'advert' },
        { id: 'plain', text: '道路恢复通行' },
      );
      const events = eventsOf(await api.get('/stream', { after, exclude_kind: 'advert' }));
      await events.next();
      expect((await events.next()).value.data).toMatchObject({
        post_id: 'plain',
        title: '道路恢复',
        cut: false,
      });
      await events.return();
    });

    it('misses nothing and repeats nothing, for a client that reconnects while four writers store', async () => {
      let lastEventId = (await search({ limit: 1 })).last_event_id;
      const ids = Array.from({ length: 240 }, (_, index) => `live-${index}`);
      const unwritten = [...ids];
      const writers = [1, 2, 5, 12].map(async (size) => {
        while (unwritten.length > 0) {
          const posts = unwritten.splice(0, size).map((id) => ({ id, text: `直播中的第${id}条` }));
          // The rows of accepted posts are inserted side by side, and the others under one lock.
          const sendings = posts.map((post) => ({ post: summarized(post).post, acceptedAt: Date.now() }));
          if (size > 1) await new HistoryRepository(api.dataSource).admit(sendings);
          // A slow commit lets a later writer overtake this one, if anything does.
          await api.dataSource.transaction(async (manager) => {
            await api.storeWith(manager, posts);
            await manager.query('select pg_sleep($1)', [size / 500]);
          });
        }
      });
      const seen = [];
      while (seen.length < ids.length) {
        for await (const { id, data } of eventsOf(
          await api.get('/stream', {}, { headers: { 'last-event-id': lastEventId } }),
        )) {
          lastEventId = id;
          if (data && seen.push(data.post_id) % 20 === 0) break;
        }
      }
      await Promise.all(writers);
      expect(seen.sort()).toEqual(ids.sort());
    });
  });
}
