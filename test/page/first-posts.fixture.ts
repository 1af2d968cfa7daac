import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { MARKUP } from './session.fixture.js';

const LIBRARY =
  '【图书馆不打烊】#夜读#😀记者今天从市文旅局获悉，下月起，全市12家公共图书馆将延长开放时间至24点，并新增800个自习座位。';

export const firstPosts = (session) =>
  describe('the first posts', () => {
    const { open, see, countIs, texts, send, search } = session;

    it('starts empty, and shows a summary as it arrives, though the first chart came slowly', async () => {
      await session.page.route('**/trends*', (route) => sleep(2000).then(() => route.continue()), {
        times: 1,
      });
      await open();
      await see('#notice', 'No posts yet');
      await see('#hashtags .nothing');
      await send({ text: LIBRARY, author: '晚报', created_at: '2025-01-01' });
      await countIs('.card', 1);
      await see('#hashtags', '夜读');
      await see('.bars :enabled');
    });

    it('keeps an open card with its own author and post when a copy arrives', async () => {
      await session.page.click('.card');
      await send({ text: `转发微博//@晚报:${LIBRARY}`, author: '路人', created_at: '2025-01-02' });
      await session.page.click('#waiting');
      await see('.copies', '2 copies');
      expect([await texts('.author'), await texts('blockquote')]).toEqual([['晚报'], [LIBRARY]]);
      await see('.figures', '2stored');
    });

    it('links each copied word to its place in the post', async () => {
      const { page } = session;
      await see('.copied');
      for (const word of await page.locator('.copied').all()) {
        await word.hover();
        expect((await texts('mark.lit')).join('')).toBe(await word.textContent());
      }
    });

    it('lists the copies, and searches among them', async () => {
      await session.page.getByText('Show all 2 copies').click();
      await countIs('.card', 2);
      await search('author:路人');
      await countIs('.card', 1);
      await see('#heading', 'same text');
      await session.page.click('#clear');
      await see('.copies', '2 copies');
    });

    it('holds arrivals while paused, and charts none that has no date', async () => {
      await session.page.click('#pause');
      await send({
        id: '4987654321098765432',
        text: `=今天${MARKUP}`,
        author: MARKUP,
        url: 'javascript:alert(3)',
      });
      await see('#waiting', '1 new');
      await countIs('.card', 1);
      await session.page.click('#pause');
      await countIs('.card', 2);
      await see('#chart', 'Not charted: 1 post with no date');
      expect(await session.page.locator('.bars :enabled').last().getAttribute('title')).toBe(
        '2025-01-02 00:00 – 01:00 · 1 post',
      );
    });

    it('keeps the search in the address, and markup as text', async () => {
      const { page } = session;
      await search('<script>alert');
      await page.reload();
      await countIs('.card', 1);
      expect(await page.inputValue('#search [name=query]')).toBe('<script>alert');
      await page.click('.card');
      expect(await page.textContent('blockquote')).toBe(`=今天${MARKUP}`);
      expect(await page.locator('.card :is([href^=javascript], img, script)').count()).toBe(0);

      const [download] = await Promise.all([page.waitForEvent('download'), page.click('#export')]);
      expect(readFileSync(await download.path(), 'utf8')).toMatch(
        /^\ufeff.*\r\n.*"4987654321098765432\t".*"'=今天.*\r\n$/,
      );
    });

    it('redraws a post where it stands when its reach or its text changes', async () => {
      await open({ query: '停水' });
      await send({ id: 'water', text: '城东今晚停水' });
      await countIs('.card', 1);
      await send({ id: 'water', text: '城东今晚停水', likes: 12_000, reposts: 1 });
      await see('.reach', '1 repost · 12K likes');
      await session.page.click('.card');
      await send({ id: 'water', text: '城东明晚停水' });
      await session.page.getByText('This post was revised: 1 earlier text').click();
      expect(await texts('blockquote')).toEqual(['城东明晚停水', '城东今晚停水']);
      await countIs('.card', 1);
    });
  });
