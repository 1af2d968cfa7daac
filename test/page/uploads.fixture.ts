import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { MARKUP, TOKEN } from './session.fixture.js';

const csv = (...rows) => ['编号,正文,作者,心情', ...rows].join('\n');
const NOTES = csv(
  '1,东门菜场今天休市,甲,好',
  '2,西门球场明天开放,乙,好',
  '3,,丙,好',
  '4,<img src=x onerror=alert(4)>南门,丁,好',
);
/** 正文, and 北门修路, as Chinese Excel saves them. */
const GBK = Buffer.from('69642cd5fdcec40a392cb1b1c3c5d0dec2b70a', 'hex');

const choose = (page, name, content) =>
  page.setInputFiles('#file', { name, mimeType: 'text/csv', buffer: Buffer.from(content) });

export const firstUpload = (session) =>
  describe('a dropped file', () => {
    const { open, see, texts, call } = session;
    const stateOf = async (key) => (await (await call('GET', `/v1/posts/${key}`)).json()).state;

    it('is shown first, and then imported with its true counts', async () => {
      const { page } = session;
      await open();
      const dataTransfer = await page.evaluateHandle(
        ([name, content]) => {
          const transfer = new globalThis.DataTransfer();
          transfer.items.add(new File([content], name));
          return transfer;
        },
        [`${MARKUP}.csv`, NOTES],
      );
      await page.dispatchEvent('main', 'drop', { dataTransfer });
      await see('#import-result .chip', '正文 → text');
      expect(await page.innerText('#import-result')).toMatch(
        /Not used: 心情.*line 4: text is empty.*no date was found.*东门菜场/s,
      );
      expect(await stateOf('default/1')).toBeUndefined();
      await session.fitsAPhone();

      await page.getByText('Import 3 posts').click();
      await see('#import-result', 'Done: 3 posts');
      expect(await texts('.outcomes')).toEqual(['3 new · 1 record rejected']);
      expect(await stateOf('default/4')).toBe('summarized');
      await choose(session.page, 'again.csv', NOTES);
      await page.getByText('Import 3 posts').click();
      await see('.outcomes', '0 new · 3 already stored');
    });
  });

export const troubledUploads = (session) =>
  describe('a file in trouble', () => {
    const { open, see } = session;

    it('needs a source of its own where its ids are those of other posts', async () => {
      const { page } = session;
      await open({ view: 'import', lang: 'zh' });
      await choose(session.page, 'other.csv', csv('1,航班因大雾取消,甲,好', '2,股市午后大涨,乙,好'));
      await page.getByText('导入 2 条').click();
      await see('.failure', '另填一个来源');
      await page.fill('[name=source]', 'other');
      await page.keyboard.press('Tab');
      await see('.first-posts', 'other/1');
      await page.getByText('导入 2 条').click();
      await see('.outcomes', '新增 2 条');
    });

    it('is read in another encoding, once its fault has said so in Chinese', async () => {
      await choose(session.page, 'excel.csv', GBK);
      await see('.failure', '通常是 GBK');
      await session.page.selectOption('[name=encoding]', 'gbk');
      await see('.first-posts', '北门修路');
      await see('.messages', '没有找到作者和时间');
    });

    it('is refused past a limit', async () => {
      await choose(session.page, 'large.csv', Buffer.alloc(17 * 2 ** 20));
      await see('.failure', '文件超过 16 MB');
      const request = {
        method: 'POST',
        headers: { authorization: `Bearer ${TOKEN}` },
        body: gzipSync('短讯\n'.repeat(1e6)),
      };
      const response = await fetch(`${session.zhaiyao.url}/v1/imports?name=many.txt.gz`, request);
      expect([response.status, (await response.json()).message]).toEqual([
        413,
        expect.stringContaining('100,000 records'),
      ]);
    });
  });
