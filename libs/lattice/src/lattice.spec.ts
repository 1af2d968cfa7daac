import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { buildLattice, openSegmenters, relationCount, relativePosition, tokensOf } from './index.js';

describe('buildLattice', () => {
  it('unites the segmenters, once for each span, with offsets in code points', () => {
    const cutting = (...words) => ({ name: 'fixed', cut: () => words });
    const lattice = buildLattice('𠮷留学生活', [
      cutting('𠮷', '留学', '生活'),
      cutting('𠮷', '留学生', '活'),
      cutting('𠮷留', '学', '生活'),
    ]);
    expect(lattice.words).toEqual([
      [0, 2],
      [1, 3],
      [1, 4],
      [3, 5],
    ]);
    expect(tokensOf(lattice).map(({ text }) => text)).toEqual([
      ...'𠮷留学生活',
      '𠮷留',
      '留学',
      '留学生',
      '生活',
    ]);
  });

  it('gets more words from the real segmenters together than from any one', async () => {
    const segmenters = await openSegmenters();
    const text = '😀市图书馆的iPhone借阅机上线，借书量同比增长3.5%，读者纷纷点赞';
    for (const { cut } of segmenters) expect(cut(text).join('')).toBe(text);
    const united = buildLattice(text, segmenters);
    for (const one of segmenters)
      expect(united.words.length).toBeGreaterThan(buildLattice(text, [one]).words.length);
    expect(tokensOf(united).map(({ text }) => text)).toEqual(
      expect.arrayContaining(['市图书馆', '图书', 'iPhone', '3.5%']),
    );
  });
});

it('relativePosition is Table II on all small spans', () => {
  const r = 3;
  const table = (a, b, c, d) => {
    if (a === c && b === d) return r;
    if (d < a) return Math.max(0, r - a + d);
    if (b < c) return Math.min(2 * r, r + c - b);
    if ((c <= a && b < d) || (c < a && b <= d)) return 2 * r + 1;
    if ((a <= c && d < b) || (a < c && d <= b)) return 2 * r + 2;
    return 2 * r + 3;
  };
  const spans = [...Array(9).keys()].flatMap((last) =>
    [...Array(last + 1).keys()].map((first) => [first, last]),
  );
  const seen = new Set();
  for (const [a, b] of spans) {
    for (const [c, d] of spans) {
      const relation = relativePosition({ start: a, end: b + 1 }, { start: c, end: d + 1 }, r);
      expect(relation).toBe(table(a, b, c, d));
      seen.add(relation);
    }
  }
  expect(seen.size).toBe(relationCount(r));
});

describe('PKUSEG', () => {
  const fixtures = join(import.meta.dirname, 'pkuseg', 'fixtures');

  it.each(['news', 'medicine'])('cuts as spacy-pkuseg does with the %s folder', async (model) => {
    const segmenter = (await openSegmenters({ pkuseg: [fixtures] })).find(
      ({ name }) => name === `pkuseg-${model}`,
    );
    for (const expected of JSON.parse(readFileSync(join(fixtures, 'expected.json'), 'utf8'))) {
      const words = segmenter.cut(expected.text);
      expect(words.join('')).toBe(expected.text);
      expect(words.filter((word) => word.trim())).toEqual(expected[model]);
    }
  });

  it('names a folder that holds no model', async () => {
    await expect(openSegmenters({ pkuseg: [import.meta.dirname] })).rejects.toThrow(/holds no PKUSEG model/);
  });
});
