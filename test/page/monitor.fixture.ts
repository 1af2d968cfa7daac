import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { READ_TOKEN } from './session.fixture.js';

const RUMOUR =
  '#东湖大桥#东湖大桥今天上午发生垮塌，多辆汽车坠入湖中，现场交通已经中断，救援人员正在赶往现场。';
const DENIAL =
  '#东湖大桥#市交通局辟谣：网传东湖大桥今天上午发生垮塌、多辆汽车坠入湖中的消息不实，大桥通行正常。';
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

export const monitor = (session) =>
  describe('the monitor', () => {
    const { open, see, countIs, texts, send, search, received } = session;

    it('watches a search, and sends a test', async () => {
      const { page } = session;
      await open({ exclude_kind: 'advert' });
      await search('东湖大桥 OR 东湖隧道');
      await page.getByText('Watch this search').click();
      expect(await page.inputValue('#watch-form [name=query]')).toBe('(东湖大桥 OR 东湖隧道) -kind:advert');
      for (const channel of ['team', 'down']) await page.getByLabel(channel, { exact: true }).check();
      await page.fill('[name=name]', '大桥');
      await page.fill('[name=brief]', '08:00');
      await page.click('#save-watch');
      await see('.watch', 'Brief at 08:00 daily');
      await page.getByText('Send a test').click();
      await see('.remark', 'team: sent');
      await see('.remark', 'down: failed');
      expect(received).toMatchObject([{ watch: '大桥' }]);
    });

    it('says in Chinese why a watch is refused', async () => {
      const { page } = session;
      await open({ view: 'watches', lang: 'zh' });
      await page.getByText('新建关注').click();
      for (const [name, query, words] of [
        ['', '大桥', '名称最多'],
        ['大桥', '“大桥', '引号没有闭合'],
        ['大桥', '大桥', '已有名为“大桥”的关注'],
      ]) {
        for (const [field, value] of Object.entries({ name, query }))
          await page.fill(`#watch-form [name=${field}]`, value);
        await page.click('#save-watch');
        await see('#watch-outcome', words);
      }
    });

    it('shows an alert, and the delivery that fails', async () => {
      await open({ view: 'watches' });
      await send(
        ...['甲', '乙', '丙'].map((author, index) => ({
          text: RUMOUR,
          author,
          created_at: minutesAgo(90 - index),
        })),
      );
      await see('.alerts', 'new story');
      await session.fitsAPhone();
      await session.page
        .locator('.alerts .delivery', { hasText: 'down: failed, will be tried again' })
        .waitFor({ timeout: 90_000 });
      await see('.channels .failing', 'down');
    });

    it('ranks the story, and traces its timeline to the posts', async () => {
      const { page } = session;
      await send({ text: DENIAL, author: '交通局', created_at: minutesAgo(5) });
      await open({ view: 'stories' });
      await see('.stories li:first-child', /4 authors · 4 posts.*denied/);
      await session.fitsAPhone();
      await page.click('.stories a');
      await see('.curve .bars :enabled');
      expect(await texts('.timeline .badge')).toEqual(['first', 'denial']);
      await page.click('.timeline .denial summary');
      await see('.timeline blockquote', DENIAL);
      await session.fitsAPhone();
      await page.getByText('Show its 4 posts').click();
      await countIs('.card:not(.citation)', 2);
    });

    it("shows a watch's brief, and saves it", async () => {
      const { page } = session;
      await open({ view: 'brief' });
      await page.selectOption('#brief-watch', '大桥');
      await see('.brief header', /大桥.*4 posts in 1 story/);
      await session.fitsAPhone();
      const [download] = await Promise.all([
        page.waitForEvent('download'),
        page.getByText('Markdown').click(),
      ]);
      expect(readFileSync(await download.path(), 'utf8')).toContain('东湖大桥');
      await page.fill('[name=day]', '2020-01-01');
      await see('#notice', 'Choose another day');
    });

    it('tells a reader what the token cannot do', async () => {
      const tab = await session.newTab(READ_TOKEN);
      await tab.goto(`${session.zhaiyao.url}/?view=watches`);
      await tab.waitForSelector('.alerts');
      await tab.getByText('Your token only reads').waitFor();
      expect(await tab.locator('button.writes:visible, #save-watch:enabled, #file:enabled').count()).toBe(0);
      await tab.close();
    });

    it('removes a watch, after asking', async () => {
      await open({ view: 'watches' });
      await session.page.getByRole('button', { name: 'Remove' }).click();
      await session.page.getByText('Yes, remove it').click();
      await see('#notice', 'No watches yet');
    });
  });
