import { describe, expect, it } from 'vitest';
import { MARKUP } from './session.fixture.js';

export const searching = (session) =>
  describe('searching', () => {
    const { open, see, countIs, texts, search, store, parameter, focused } = session;
    const linesAre = (...lines) => expect.poll(() => texts('.line'), { timeout: 30_000 }).toEqual(lines);

    it('lists titles with their badges, and opens to the headline and the summary', async () => {
      await store(
        {
          text: '#集市#周末集市今天开张#iPhone#',
          author: '街道 办',
          kind: 'news',
          tone: 'neutral',
          created_at: '2025-02-01 10:20',
        },
        {
          text: '#集市#摊位太挤，没有5G信号',
          headline: MARKUP,
          title: MARKUP,
          kind: 'opinion',
          tone: 'negative',
          cut: true,
          created_at: '2025-02-09',
        },
        { text: '#集市#全场五折，快来抢购', kind: 'advert', tone: 'positive', created_at: '2025-03-01' },
      );
      await open({ hashtag: '集市' });
      await linesAre('全场五折', MARKUP, '周末集市');
      expect(await texts('.card .badge')).toEqual(['advert', 'positive', 'opinion', 'negative']);

      const [, headlined, plain] = await session.page.locator('.card').all();
      for (const card of [headlined, plain]) await card.click();
      await see('.trace', '周末集市');
      expect(await texts('.headline')).toEqual([`Author's headline${MARKUP}`]);
      expect((await headlined.innerText()).split(MARKUP)).toHaveLength(2);
      expect(await headlined.locator('.pieces').textContent()).toBe('摊位太挤');
      expect([await headlined.locator('.cut').count(), await plain.locator('.cut').count()]).toEqual([1, 0]);
      await session.fitsAPhone();
    });

    it.each([
      ['#iphone', '周末集市'],
      ['５ｇ', MARKUP],
      ['“全场五折”', '全场五折'],
    ])('finds %s', async (query, line) => {
      await search(query);
      await linesAre(line);
    });

    it('offers the author whose name finds no post', async () => {
      await search('街道 办');
      await session.page.getByText('Search instead for author:"街道 办"').click();
      await linesAre('周末集市');
    });

    it('narrows the search by a hashtag and by a bar', async () => {
      const { page } = session;
      await open({ query: '开张 OR 五折', from: '2025-02-01T10:10' });
      await page.locator('#hashtags button', { hasText: '集市' }).click();
      await page.locator('.bars :enabled').first().click();
      await linesAre('周末集市');
      await page.click('.card');
      await page.locator('.facts .tag', { hasText: '#iPhone' }).click();
      expect(['query', 'from', 'to'].map(parameter)).toEqual([
        '(开张 OR 五折) #集市# #iPhone#',
        '2025-02-01T10:10',
        '2025-02-02T00:00',
      ]);
      expect(await focused().getAttribute('id')).toBe('heading');
    });

    it('hides adverts and chatter from the list, the arrivals and the next search', async () => {
      const { page } = session;
      await open({ hashtag: '集市' });
      await page.getByLabel('Hide adverts and chatter').check();
      await page.reload();
      await countIs('.card', 2);
      await store({ text: '#集市#早上好呀朋友们', kind: 'chatter' }, { text: '#集市#延长营业到十点' });
      await linesAre('延长营业', MARKUP, '周末集市');
      await search('五折');
      await see('#notice', 'No post matches');
      await page.getByLabel('Hide adverts and chatter').uncheck();
      await see('.card', '全场五折');
    });

    it('words errors in Chinese, and points into the query', async () => {
      const { page } = session;
      await open({ lang: 'zh', from: '昨天' });
      await see('.failure', '时间有误');
      await search('😀 （暴雨');
      await see('.failure', '这个括号没有闭合');
      expect(await texts('.failure mark')).toEqual(['（']);
      await open({ lang: 'zh', limit: '1', q: '一 '.repeat(11) });
      await see('.failure');
      expect(await page.innerText('.failure')).not.toMatch(/[a-z]/i);
    });

    it('stays on the page when an export fails', async () => {
      await open();
      await session.page.route(
        '**/export*',
        (route) => route.fulfill({ status: 503, json: { message: 'away' } }),
        { times: 1 },
      );
      await session.page.click('#export');
      await see('#export-failure', 'away');
      await see('.card');
    });

    it('draws the lattice of a pasted post only where the model wrote its line', async () => {
      const { page } = session;
      await page.click('[data-show=preview]');
      await page.click('#example');
      await see('.lattice i[title=图书馆]');
      await see('.lattice .taken');
      await page.fill('textarea', '今天天气真好');
      await page.click('#summarize');
      await see('#preview-result', 'the model wrote nothing');
      await countIs('.lattice', 0);
      expect(await focused().getAttribute('id')).toBe('summarize');
    });
  });
