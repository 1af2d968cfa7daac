import fc from 'fast-check';
import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { storyDetailSchema, storyPageSchema } from '#contracts';
import { DeletionRepository, openDatabase, parseQuery, SearchRepository, StoryRepository } from '#store';
import { ALONE, BRIDGE, FIRE, METRO } from './posts.fixture.js';
import { monitorOn, storeOn } from './monitor.fixture.js';

const START = Date.parse('2025-03-03T01:00:00Z');
const [HOUR, DAY] = [3_600_000, 86_400_000];

export function testMonitor(settings) {
  let database, stories, deletions;
  let round = 0;
  const query = (sql, parameters?) => database.query(sql, parameters);
  const store = (posts) => storeOn(database)(`s${round}`, posts);
  const remove = (...ids) => deletions.delete(ids.map((id) => ({ source: `s${round}`, id })));
  const named = (name, list, from = 0) =>
    list.map((told, at) => ({ id: `${name}${at}`, told, at: START + from + at * HOUR }));
  const feed = () =>
    [...named('b', BRIDGE), ...named('m', METRO), ...named('f', FIRE), ...named('x', ALONE)].sort(
      (a, b) => a.at - b.at,
    );
  const groups = async () =>
    (
      await query(
        `select string_agg(post_id, ' ' order by post_id) as ids from summaries group by story_id order by 1`,
      )
    ).map(({ ids }) => ids);
  const storyOf = async (id) =>
    (await query('select story_id from summaries where post_id = $1', [id]))[0].story_id;
  async function add(posts, listener?) {
    await store(posts);
    await monitorOn(database, listener).drain();
  }
  async function clear() {
    await deletions.delete(await query('select source, post_id as id from summaries'));
    round++;
  }

  beforeAll(async () => {
    database = await openDatabase(await settings());
    stories = new StoryRepository(database.dataSource);
    deletions = new DeletionRepository(database.dataSource);
  }, 120_000);
  afterAll(() => database.close());
  beforeEach(clear);

  it('groups the posts of each event, ranks by authors, and gives a denied story the title of its denial', async () => {
    await add(feed());
    expect(await groups()).toEqual(['b0 b1 b2', 'f0 f1', 'm0 m1 m2', 'x0', 'x1']);
    const page = storyPageSchema.parse(await stories.ranked({ limit: 3 }));
    expect(page).toMatchObject({
      total: 5,
      items: [
        { title: BRIDGE[2][1], posts: 3, authors: 3, denied: true, best_post: { post_id: 'b2' } },
        { title: expect.stringContaining('9月28日'), posts: 3, authors: 2, denied: false },
        { posts: 2, authors: 2, tone: 'neutral', tones: { neutral: 2 } },
      ],
    });
    expect(await query('select title, posts from stories where denied')).toEqual([
      { title: BRIDGE[2][1], posts: 3 },
    ]);
  });

  it('lists what was new in the order of time, whatever the order of arrival', async () => {
    await add(
      [...feed(), { id: 'm3', told: ['转发号', ...METRO[0].slice(1)], at: START + 5 * HOUR }].reverse(),
    );
    const timeline = async (id) =>
      storyDetailSchema
        .parse(await stories.detail(await storyOf(id)))
        .timeline.map(({ post_id, event, repeats }) => `${post_id} ${event} ${repeats}`);
    expect(await timeline('m0')).toEqual(['m0 first 2', 'm2 update 0']);
    expect(await timeline('f0')).toEqual(['f0 first 0', 'f1 update 0']);
    expect((await timeline('b0')).at(-1)).toBe('b2 denial 0');
    const { curve } = await stories.detail(await storyOf('m0'));
    expect(curve.map(({ authors }) => authors)).toEqual([1, 2, 2, 3]);
  });

  it('finds stories by period, words and query, and the posts of one', async () => {
    await add(feed());
    const found = async (search) =>
      (await stories.ranked({ limit: 9, ...search })).items.map(({ posts, matched }) => [
        posts,
        matched.posts,
      ]);
    expect(await found({ q: ['票价'] })).toEqual([[3, 1]]);
    expect(await found({ query: parseQuery('荔枝 OR 火灾') })).toEqual([
      [2, 2],
      [1, 1],
    ]);
    expect(await found({ from: new Date(START + 2 * HOUR) })).toEqual([
      [3, 1],
      [3, 1],
    ]);
    expect(await found({ min_posts: 2, offset: 2 })).toEqual([[2, 2]]);
    const story_id = await storyOf('m0');
    const { items } = await new SearchRepository(database.dataSource).search({ story_id, limit: 9 });
    expect(items).toMatchObject(['m2', 'm1', 'm0'].map((post_id) => ({ post_id, story_id })));
    expect((await stories.postsOf(story_id, {}, 9)).map(({ author }) => author).sort()).toEqual([
      '轨道快讯',
      '都市晚报',
    ]);
  });

  it('puts a growing story before one as large, and a campaign of adverts behind both', async () => {
    const advert = ['新品面膜限时五折', '转发抽奖，新品面膜限时五折，下单再送小样。'];
    await add([
      ...named('m', METRO),
      ...named('f', FIRE, 20 * HOUR),
      ...named(
        'a',
        Array.from({ length: 20 }, (_, at) => [`粉丝${at}`, ...advert]),
      ).map((post) => ({ ...post, kind: 'advert' })),
    ]);
    const { items } = await stories.ranked({ limit: 9, to: new Date(START + 22 * HOUR) });
    expect(items.map(({ posts, kind }) => `${posts} ${kind}`)).toEqual(['2 news', '3 news', '20 advert']);
  });

  it('ranks all time from its counts as from the posts, with new authors, adverts and deletions', async () => {
    const lately = Date.now() - START - 7.5 * HOUR;
    await add([
      ...named('b', BRIDGE),
      ...named('x', ALONE, lately + 4 * HOUR),
      ...named('m', METRO, lately).map((post, at) => ({ ...post, ...(at === 1 && { kind: 'advert' }) })),
      ...named('f', FIRE, lately + HOUR),
    ]);
    for (const gone of ['x1', 'm0', 'b1', 'f0']) {
      for (const page of [{ limit: 9 }, { limit: 1, offset: 1 }])
        expect(await stories.ranked(page)).toEqual(await stories.ranked({ ...page, from: new Date(0) }));
      await remove(gone);
    }
  });

  it('keeps apart the same words of another place or month, and a post that rides on a tag', async () => {
    const warning = (city) => [
      '气象',
      `${city}发布暴雨橙色预警`,
      `${city}市气象台发布暴雨橙色预警，请注意防范。`,
    ];
    await add([
      ...named('w', [warning('北京'), warning('上海')]),
      ...named('later', [warning('北京')], 30 * DAY),
      { id: 'b', told: BRIDGE[0], at: START, hashtags: ['东湖大桥今晨发生垮塌'] },
      { id: 'x', told: ALONE[0], at: START, hashtags: ['荔枝丰收', '东湖大桥今晨发生垮塌'] },
    ]);
    expect(await groups()).toEqual(['b', 'later0', 'w0', 'w1', 'x']);
  });

  it('merges two stories that a post shows to be one, and keeps both numbers good', async () => {
    const halves = [
      ['甲', '白鹭湾水库开闸泄洪', '白鹭湾水库今天开闸泄洪，水位开始回落。'],
      ['乙', '柳河镇千名村民连夜转移', '柳河镇千名村民连夜转移，已住进安置点。'],
    ];
    await add(named('h', halves));
    const before = [await storyOf('h0'), await storyOf('h1')];
    const merges = [];
    const whole = ['丙', `${halves[0][1]}，${halves[1][1]}`, halves[0][2] + halves[1][2]];
    await add(named('whole', [whole]), { onBatch() {}, onMerge: (...ids) => merges.push(ids.slice(0, 2)) });
    expect(await groups()).toEqual(['h0 h1 whole0']);
    expect(merges.map((ids) => ids.toSorted((a, b) => a - b))).toEqual([before]);
    for (const id of before)
      expect(await stories.detail(id)).toMatchObject({ story_id: merges[0][1], posts: 3, authors: 3 });
  });

  it('takes a deleted post out of its story, and leaves nothing of the last', async () => {
    await add([
      ...named('b', BRIDGE),
      { id: 'copy', told: ['转发号', ...BRIDGE[2].slice(1)], at: START + 9 * HOUR },
    ]);
    const id = await storyOf('b0');
    await remove('b2');
    expect(await stories.detail(id)).toMatchObject({
      posts: 3,
      denied: true,
      best_post: { post_id: 'copy' },
    });
    await remove('copy');
    const story = await stories.detail(id);
    expect(story).toMatchObject({
      posts: 2,
      authors: 2,
      denied: false,
      last_posted_at: new Date(START + HOUR).toISOString(),
    });
    expect(JSON.stringify(story)).not.toContain('谣');
    await remove('b0', 'b1');
    for (const table of ['stories', 'story_posts', 'story_authors', 'story_keys', 'story_merges'])
      expect(await query(`select from zhaiyao_private.${table}`), table).toEqual([]);
  });

  it('keeps a post in its story through a small revision, and regroups it after a large one', async () => {
    await add(feed());
    const [lychees, batches] = [await storyOf('x0'), []];
    await add(
      [
        {
          id: 'x0',
          told: [...ALONE[0].slice(0, 2), `${ALONE[0][2]}欢迎采摘。`],
          at: START,
          tone: 'positive',
        },
        { id: 'b2', told: FIRE[0], at: START },
      ],
      { onBatch: (batch) => batches.push(batch) },
    );
    expect(await groups()).toEqual(['b0 b1', 'b2 f0 f1', 'm0 m1 m2', 'x0', 'x1']);
    expect(batches[0].posts).toMatchObject([
      { story_id: lychees, joined: false },
      { post_id: 'b2', joined: true, denial: false },
    ]);
    expect(batches[0].stories.get(lychees)).toMatchObject({ posts: 1, tone: 'positive' });
    expect(await query('select from stories where denied')).toEqual([]);
  });

  it('gives the same stories whatever the batches, the failures and the replica', async () => {
    const clauses = [BRIDGE, METRO, FIRE, ALONE]
      .flat()
      .flatMap(([, title, body]) => [title, ...body.split('，')]);
    const picks = fc.tuple(...Array(3).fill(fc.constantFrom(...clauses)), fc.nat(12 * 24));
    const posts = fc.sample(picks, { seed: 1, numRuns: 80 }).map(([title, first, second, hours], at) => ({
      id: `p${at}`,
      told: [`作者${at % 7}`, title, `${first}，${second}`],
      at: START + hours * HOUR,
    }));
    const result = async () => [
      await groups(),
      await query('select post_id, posts, authors from stories order by 1'),
    ];
    await add(posts);
    const whole = await result();
    expect(await query('select from zhaiyao_private.story_merges')).not.toEqual([]);

    await clear();
    await monitorOn(database).drain();
    await store(posts);
    let batches = 0;
    const failing = {
      onBatch: () => (++batches % 4 === 0 ? Promise.reject(new Error('killed')) : undefined),
    };
    const replicas = [monitorOn(database, failing), monitorOn(database, failing)];
    for (let turn = 0, more = true; more; turn++) {
      const replica = replicas[Math.floor(turn / 3) % 2];
      more = await replica.step(1 + (turn % 9)).catch(({ message }) => message === 'killed');
      await replica.release();
    }
    expect(await result()).toEqual(whole);
  }, 60_000);
}
