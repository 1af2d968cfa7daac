import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { faultsOf } from '../../training/src/evaluation/faults.js';
import { BUNDLED_MODELS, describeModel, segmenterMismatch } from './index.js';
import { openModel, segmenters } from './summarize.fixture.js';

const NEWS =
  '😀【图书馆有新变化】记者从市文化局获悉，#市图书馆#将从下周一起延长开放时间至22点，并新增200个自习座位，读者可通过App提前预约。http://t.cn/abc';

describe.each(Object.entries(BUNDLED_MODELS))('the %s model', async (_, model) => {
  const { summarize } = await openModel(model);

  it.each([
    [NEWS, 'lccn'],
    ['今天的晚霞真好看[心]', 'verbatim'],
    ['【地铁三号线北段今天上午正式开通，沿线十二座车站同步启用，首班车六点发车】', 'verbatim'],
    ['The library will stay open until ten every night, starting next Monday.', 'skipped'],
    ['http://t.cn/abc', 'skipped'],
  ])('%s is summarized by the method %s', async (text, method) => {
    const [summary] = await summarize([text]);
    expect(summary.method).toBe(method);
    expect(summary.summary === '').toBe(method === 'skipped');
  });

  it.each([
    ['encoder', 10],
    ['tfidf', 10],
    ['none', 0],
  ])('records the %s selector, its keywords and the search', async (selector, count) => {
    const [summary] = await summarize([NEWS], selector);
    expect(summary).toMatchObject({
      selector,
      search: { beam: expect.any(Number) },
      summary: expect.stringContaining('图书馆'),
    });
    expect(summary.keywords).toHaveLength(count);
  });

  it('copies from where it says, keeps the rules, and does not depend on the batch', async () => {
    const parts = [
      '市图书馆',
      '今天宣布',
      '延长开放时间',
      '，',
      '。',
      '#话题#',
      '𠮷野',
      '臺灣遊客',
      '👨‍👩‍👧',
      'iPhone15',
      '3.5万元',
      '《',
      '》',
      '“',
      '\n',
      '\u200b',
      '[心]',
      '2024年',
      '增长8%',
      ' ',
    ];
    const texts = fc
      .sample(fc.array(fc.constantFrom(...parts), { minLength: 8, maxLength: 60, size: 'max' }), {
        seed: 1,
        numRuns: 40,
      })
      .map((post) => post.join(''));
    const summaries = await summarize(texts);
    expect(summaries.filter(({ method }) => method === 'lccn').length).toBeGreaterThan(20);
    summaries.forEach(({ summary, pieces, method }, post) => {
      expect(pieces.map(({ text }) => text).join('')).toBe(summary);
      for (const { text, start } of pieces.filter(({ copied }) => copied)) {
        expect([...texts[post]].slice(start, start + [...text].length).join('')).toBe(text);
      }
      // The author's own repeats are no fault in an abridged line.
      const faults = faultsOf(summary, texts[post]).filter(
        (fault) => fault !== 'repeat' || model === BUNDLED_MODELS.free,
      );
      if (method === 'lccn') expect(faults, summary).toEqual([]);
    });
    for (const post of [0, 1, 2, 3])
      expect((await summarize([texts[post]]))[0].pieces).toEqual(summaries[post].pieces);
  });

  it('reports other segmenters than the model was trained with', async () => {
    const described = await describeModel(model);
    const used = segmenters.map(({ name }) => name);
    expect(segmenterMismatch(described.segmenters, used)).toBeUndefined();
    expect(segmenterMismatch(described.segmenters, [...used, 'pkuseg-web'])).toMatch(/pkuseg-web/);
  });
});
