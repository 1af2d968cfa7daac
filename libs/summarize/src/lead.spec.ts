import { expect, it } from 'vitest';
import { leadOf } from './lead.js';

const CLAUSES = [
  '𠮷野家今天宣布，',
  '下月起全市十二家门店延长营业时间至深夜二十四点，',
  '并新增八百个座位。',
  '顾客纷纷叫好',
];
const text = CLAUSES.join('');
const length = [...text].length;
// Cleaning has taken five characters from the front.
const post = {
  lattice: {
    text,
    words: [
      [0, 3],
      [38, 40],
      [41, 43],
    ],
  },
  offsets: Array.from({ length }, (_, at) => at + 5),
};
const line = (...pieces) => ({ pieces: pieces.map(([text, start]) => ({ text, start })) });

it('ends with the last clause that any line takes from, and keeps its words', () => {
  const lines = [line(['𠮷野家', 5]), line(['𠮷野家', 5], ['，', null], ['新增八百个', 38])];
  expect(leadOf({ ...post, lines })).toEqual({
    text: CLAUSES.slice(0, 3).join(''),
    words: [
      [0, 3],
      [38, 40],
    ],
  });
});

it('is no shorter than a post that is summarized', () => {
  expect(leadOf({ ...post, lines: [line(['𠮷野家', 5])] }).text).toBe(CLAUSES.slice(0, 2).join(''));
});

it('is the whole window for a line from its last clause, or with a frame from beyond it', () => {
  expect(leadOf({ ...post, lines: [line(['顾客', 46])] })).toBe(post.lattice);
  expect(leadOf({ ...post, lines: [line(['𠮷野家', 5], ['谣言', 200])] })).toBe(post.lattice);
});

it("is the whole window for free writing, and for the encoder's keywords", () => {
  expect(leadOf(post)).toBe(post.lattice);
  expect(leadOf({ ...post, lines: [line(['𠮷野家', 5])], selector: 'encoder' })).toBe(post.lattice);
});
