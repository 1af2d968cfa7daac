import { describe, expect, it } from 'vitest';

// Each is older than the one before.
const NOTES = Array.from({ length: 240 }, (_, index) => ({
  text: `第${index}条短讯`,
  length: 10,
  created_at: new Date(Date.UTC(2024, 0, 1) - index * 60_000).toISOString(),
}));

export const longLists = (session) =>
  describe('a long list', () => {
    const { open, see, countIs, texts, store, focused } = session;

    it('shows placeholders until the server answers', async () => {
      const { page } = session;
      let answer;
      const answered = new Promise((resolve) => (answer = resolve));
      await page.route('**/v1/**', (route) => answered.then(() => route.continue()));
      await open({ query: '短讯' });
      for (const part of ['#view', '#chart', '#hashtags', '#pipeline']) await see(`${part} .placeholder`);
      await see('#connection', 'Connecting');
      answer();
      await see('#connection', 'Live');
      await countIs('.placeholder', 0);
      await page.unrouteAll({ behavior: 'wait' });
    });

    it('keeps 100 of a burst of arrivals, and counts the rest in sight', async () => {
      const { page } = session;
      await store(...NOTES.slice(0, 120));
      await see('#overflow', /^20 more/);
      await page.click('#pause');
      await store(...NOTES.slice(120));
      await see('#waiting', '120 new');
      await page.click('#pause');
      await see('#overflow', /^140 more/);
      await countIs('.card', 100);
      expect((await page.locator('#overflow').boundingBox()).y).toBeLessThan(page.viewportSize().height / 2);
      await page.click('#overflow');
      await countIs('.card', 50);
    });

    it('loads older summaries to the end, each once, also after a failure', async () => {
      const { page } = session;
      await page.route('**/v1/summaries?*', (route) => route.abort(), { times: 1 });
      await page.getByText('Older summaries').click();
      await see('#notice', 'Could not load');
      for (const count of [100, 150, 200, 240]) {
        await page.getByText('Older summaries').press('Enter');
        await countIs('.card', count);
      }
      expect(await texts('.line')).toEqual(NOTES.map(({ text }) => text));
      expect(await focused().textContent()).toContain('第200条');
      await countIs('#more:visible, #notice', 0);
    });

    it('keeps the place and the open card through another language, another tab and Back', async () => {
      const { page } = session;
      const card = page.locator('.card[open]', { hasText: '第130条' });
      await page.getByText('第130条').click();
      await card.locator('.facts .tag').focus();
      const { y } = await card.boundingBox();
      const isInPlace = async () => expect(Math.abs((await card.boundingBox()).y - y)).toBeLessThan(3);

      await page.keyboard.press('Enter');
      await countIs('.card', 50);
      await page.goBack();
      await isInPlace();
      expect(await focused().textContent()).toBe('default');
      await page.locator('#language').dispatchEvent('click');
      await see('#heading', '搜索结果');
      await isInPlace();
      expect(await focused().textContent()).toBe('default');
      for (const tab of ['preview', 'feed']) await page.locator(`[data-show=${tab}]`).dispatchEvent('click');
      await isInPlace();
    });
  });
