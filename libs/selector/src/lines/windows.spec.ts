import fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildLattice, openSegmenters, tagWords, tokensOf } from '#lattice';
import { wordsOf } from './window.js';
import { WINDOW, windowsOf } from './windows.js';

const segmenters = await openSegmenters();
const PARTS = ['市图书馆从下周一起延长开放时间', '新增200个自习座位', '𠮷野家', '，', '。', '！”', ' '];

it('windows have their own words and tags, and their number grows no faster than the passage', () => {
  const texts = fc.array(fc.constantFrom(...PARTS), { minLength: 1, maxLength: 300, size: 'max' });
  const property = fc.property(texts, (parts) => {
    const text = `图书馆${parts.join('')}`;
    const characters = [...text];
    const passage = { text, words: buildLattice(text, segmenters).words, tagged: tagWords(text, segmenters) };
    const words = new Set(tokensOf(passage).map((token) => token.text));
    const windows = windowsOf({ passages: [passage], labels: [], main: 0 }, '');
    expect(windows[0].start).toBe(0);
    expect(windows.length).toBeLessThanOrEqual(1 + characters.length / 20);
    for (const window of windows) {
      expect(window.end - window.start).toBeLessThanOrEqual(WINDOW);
      expect(window.lattice.text).toBe(characters.slice(window.start, window.end).join(''));
      expect(wordsOf(window).join('')).toBe(window.lattice.text);
      expect(tokensOf(window.lattice).filter((token) => !words.has(token.text))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});
