import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { required } from '../libs/bus/src/kafka/kafka.fixture.js';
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
    await see('.facts', '图书馆不打烊');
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

  it('ran no script of a post, and asked nothing of another site', () => expect(troubles).toEqual([]));
});
