import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { required } from '../libs/bus/src/kafka/kafka.fixture.js';
import { summarized } from '../apps/console/src/console.fixture.js';
import { openDatabase, SummaryRepository } from '#store';
import { launchChromium, startServer } from '../tools/page/local-server.js';

const TOKEN = 'a-token-for-the-page-test';
const LIBRARY =
  '【图书馆不打烊】#夜读#😀记者今天从市文旅局获悉，下月起，全市12家公共图书馆将延长开放时间至24点，并新增800个自习座位。';
const MARKUP = '<script>alert(1)</script><img src=x onerror=alert(2)>"100%"';

const DEPLOYMENTS = {
  embedded: async () => [],
  cluster: async () => [
    ...['--kafka-brokers', required('TEST_KAFKA_BROKERS'), '--kafka-prefix', `page${Date.now()}.`],
    ...['--database-url', await createTestDatabase()],
  ],
};

let browser;
beforeAll(async () => void (browser = await launchChromium()));
afterAll(() => browser?.close());

describe.each(Object.keys(DEPLOYMENTS))('the page, %s, behind a token', (deployment) => {
  let zhaiyao;
  let page;
  const troubles = [];
  const see = (selector, hasText?) => page.locator(selector, { hasText }).first().waitFor();
  const cardsAre = (count) =>
    expect.poll(() => page.locator('.card').count(), { timeout: 30_000 }).toBe(count);
  const send = (...posts) =>
    fetch(`${zhaiyao.url}/v1/posts`, {
      method: 'POST',
      headers: { authorization: `Bearer ${TOKEN}` },
      body: JSON.stringify(posts),
    });

  beforeAll(async () => {
    zhaiyao = await startServer('--token', TOKEN, ...(await DEPLOYMENTS[deployment]()));
    page = await browser.newPage({ locale: 'en', httpCredentials: { username: '', password: TOKEN } });
    page.on('pageerror', (error) => troubles.push(error.message));
    page.on('dialog', (dialog) => troubles.push(dialog.message()));
    page.on(
      'console',
      (message) => message.text().includes('Content Security') && troubles.push(message.text()),
    );
    page.on('request', (request) => request.url().startsWith(zhaiyao.url) || troubles.push(request.url()));
    await page.goto(zhaiyao.url);
  });
  afterAll(async () => {
    await page?.close();
    await zhaiyao?.close();
  });

  it('starts empty, and shows summaries as they arrive, copies once', async () => {
    await see('#notice', 'No posts yet');
    await send(
      { text: LIBRARY, created_at: '2025-01-01' },
      { text: `转发微博//@快报:${LIBRARY}`, created_at: '2025-01-02' },
    );
    await see('.copies', '2 copies');
    await cardsAre(1);
    await see('#hashtags', '夜读');
    await see('.bars :enabled');
    await see('.figures', '2stored');
  });

  it('holds arrivals while paused', async () => {
    await page.click('#pause');
    await send({
      id: '4987654321098765432',
      text: `=今天${MARKUP}`,
      author: MARKUP,
      url: 'javascript:alert(3)',
    });
    await see('#waiting', '1 new');
    await cardsAre(1);
    await page.click('#pause');
    await cardsAre(2);
  });

  it('links each copied word to its place in the post', async () => {
    await page.locator('.card', { hasText: '2 copies' }).click();
    await see('.trace', '图书馆不打烊');
    await see('.copied');
    for (const word of await page.locator('.copied').all()) {
      await word.hover();
      expect((await page.locator('mark.lit').allTextContents()).join('')).toBe(await word.textContent());
    }
    await page.getByText('Show all 2 copies').click();
    await see('#heading', 'same text');
    await cardsAre(2);
  });

  it('keeps the search in the address, and markup as text', async () => {
    await page.fill('[name=q]', '"100%"');
    await page.keyboard.press('Enter');
    await page.reload();
    await cardsAre(1);
    expect(await page.inputValue('[name=q]')).toBe('"100%"');
    await page.click('.card');
    expect(await page.textContent('blockquote')).toBe(`=今天${MARKUP}`);
    expect(await page.locator('.card :is(a, img, script)').count()).toBe(0);

    const [download] = await Promise.all([page.waitForEvent('download'), page.click('#export')]);
    expect(readFileSync(await download.path(), 'utf8')).toMatch(
      /^\ufeff.*\r\n.*"4987654321098765432\t".*"'=今天.*\r\n$/,
    );
    await page.click('#clear');
    await page.locator('#hashtags button').click();
    expect(new URL(page.url()).searchParams.get('hashtag')).toBe('夜读');
    await page.goBack();
    await cardsAre(2);
  });

  it('summarizes a pasted post with its lattice, and stores nothing', async () => {
    await page.getByText('Try a post').click();
    await page.click('#example');
    await see('.lattice i[title=图书馆]');
    expect(await page.textContent('#preview .pieces')).toMatch(/\p{Script=Han}{2}/u);
    await see('.lattice .taken');
    await page.reload();
    await see('#counted', '3 in all');
  });

  it('says when it is disconnected, and then catches up', async () => {
    await zhaiyao.server.stop('SIGTERM');
    await see('#offline');
    await page.route('**/stream*', (route) => route.abort());
    await zhaiyao.server.start();
    await send({ text: '断线期间的帖子' });
    await see('.figures', '4stored');
    await page.unrouteAll();
    await see('.card', '断线期间的帖子');
    expect(await page.isHidden('#offline')).toBe(true);
  });

  // These depend on the browser alone, so one deployment is enough.
  if (deployment === 'embedded') {
    // Short posts are their own summaries, and cost no inference. Each is older than the one before.
    const notes = Array.from({ length: 240 }, (_, index) => ({
      text: `第${index}条短讯`,
      created_at: new Date(Date.UTC(2024, 0, 1) - index * 60_000).toISOString(),
    }));

    it('shows placeholders until the server answers', async () => {
      let answer;
      const answered = new Promise((resolve) => (answer = resolve));
      await page.route('**/v1/**', (route) => answered.then(() => route.continue()));
      await page.reload();
      for (const part of ['#results', '#chart', '#hashtags', '#pipeline']) await see(`${part} .placeholder`);
      await see('#connection', 'Connecting');
      expect(await page.locator('.card, #notice:visible, #more:visible').count()).toBe(0);
      answer();
      await see('#connection', 'Live');
      await expect.poll(() => page.locator('.placeholder').count(), { timeout: 30_000 }).toBe(0);
      await cardsAre(3);
      await page.unrouteAll({ behavior: 'wait' });
    });

    it('keeps 100 of a burst of arrivals, and counts the rest', async () => {
      await send(...notes.slice(0, 120));
      await see('#overflow', /^20 more/);
      await cardsAre(103);
      await page.click('#pause');
      await send(...notes.slice(120));
      await see('#waiting', '100+ new');
      await page.click('#pause');
      await see('#overflow', /^140 more/);
      await cardsAre(103);
      await page.click('#overflow');
      await cardsAre(50);
      expect(await page.isHidden('#overflow')).toBe(true);
    });

    it('loads older summaries to the end, each once, also after a failure', async () => {
      await page.route('**/v1/summaries?*', (route) => route.abort(), { times: 1 });
      await page.getByText('Older summaries').click();
      await see('#notice', 'Could not load');
      for (const count of [100, 150, 200, 243]) {
        await page.getByText('Older summaries').click();
        await cardsAre(count);
      }
      expect((await page.locator('.line').allTextContents()).slice(3)).toEqual(notes.map(({ text }) => text));
      expect(await page.locator('#more:visible, #notice:visible').count()).toBe(0);
    });
  }

  it('speaks Chinese, and fits a phone', async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    await page.click('#language');
    await see('#heading', '最新摘要');
    await page.locator('.card', { hasText: '2 条相同' }).click();
    await see('.trace');
    expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
    await page.getByText('概况').click();
    await see('.bars');
  });

  if (deployment === 'embedded') {
    // Stored directly, so that these do not depend on what the model makes of a post.
    async function store(...posts) {
      const databaseUrl = `postgresql://postgres@localhost:5432/postgres?host=${encodeURIComponent(zhaiyao.socket)}&options=-c%20default_transaction_read_only=off`;
      const database = await openDatabase({ data: 'unused', databaseUrl });
      await new SummaryRepository(database.dataSource).store(posts.map(summarized));
      await database.close();
    }
    const lines = () => page.locator('.line').allTextContents();

    it('lists titles with their badges, and opens to the headline and the summary', async () => {
      await store(
        { text: '#集市#周末集市今天开张', kind: 'news', tone: 'neutral' },
        {
          text: '#集市#摊位太挤，走不动',
          headline: MARKUP,
          title: MARKUP,
          kind: 'opinion',
          tone: 'negative',
          cut: true,
        },
        { text: '#集市#全场五折，快来抢购', kind: 'advert', tone: 'positive' },
      );
      await page.setViewportSize({ width: 1240, height: 860 });
      await page.goto(`${zhaiyao.url}/?lang=en&hashtag=集市`);
      await cardsAre(3);
      expect(await lines()).toEqual(['全场五折', MARKUP, '周末集市']);
      expect(await page.locator('.badge').allTextContents()).toEqual([
        'advert',
        'positive',
        'opinion',
        'negative',
      ]);

      const [, headlined, plain] = await page.locator('.card').all();
      for (const card of [headlined, plain]) await card.click();
      await see('.trace', '周末集市');
      expect(await page.locator('.headline').allTextContents()).toEqual([`Author's headline${MARKUP}`]);
      expect((await headlined.innerText()).split(MARKUP)).toHaveLength(2);
      expect(await headlined.locator('.pieces').textContent()).toBe('摊位太挤');
      expect([await headlined.locator('.cut').count(), await plain.locator('.cut').count()]).toEqual([1, 0]);
    });

    it('hides adverts and chatter from the list, the arrivals, the next search and the export', async () => {
      await page.getByLabel('Hide adverts and chatter').check();
      await page.reload();
      await cardsAre(2);
      await store({ text: '#集市#早上好呀朋友们', kind: 'chatter' }, { text: '#集市#延长营业到十点' });
      await see('.card', '延长营业');
      expect(await lines()).toEqual(['延长营业', MARKUP, '周末集市']);
      await page.fill('[name=q]', '五折');
      await page.keyboard.press('Enter');
      await see('#notice', 'No post matches');
      const exported = new URL(await page.getAttribute('#export', 'href'));
      expect(exported.searchParams.get('exclude_kind')).toBe('advert,chatter');
      await page.getByLabel('Hide adverts and chatter').uncheck();
      await see('.card', '全场五折');
    });
  }

  it('ran no script of a post, and asked nothing of another site', () => expect(troubles).toEqual([]));
});
