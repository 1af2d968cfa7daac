import { expect, it } from 'vitest';
import { openSegmenters } from '#lattice';
import { textOf } from '#truth';
import { align } from './alignment.js';
import { labelledWindows } from './examples.js';

const TEXT = '记者从市交通局获悉，地铁12号线将于9月开通，市交通局表示票价不变。';
const { make } = labelledWindows(await openSegmenters());

it.each([
  ['地铁12号线将于9月开通', 1],
  ['地铁12号线9月开通，票价不变', 3],
  ['市交通局：票价不变', 2],
])('aligns %s in %i stretches', (summary, stretches) => {
  const line = align(summary, TEXT);
  expect([textOf(line, [...TEXT]), line.length]).toEqual([summary, stretches]);
});

it('learns from a raw post whose summary abridges it, and from no other summary', () => {
  const text = `【新线要来了】#地铁#${TEXT}[鼓掌]`;
  expect(make({ text, summary: '地铁12号线将于9月开通', headline: '新线要来了' }, '')).toMatchObject({
    lattice: { text: TEXT },
    line: [{ start: 10, end: 22 }],
    hint: '新线要来了',
  });
  expect(make({ text, summary: '新线即将投入运营' }, '')).toBeUndefined();
  expect(make({ text, summary: '', kind: 'chatter' }, '')).toMatchObject({
    line: undefined,
    kind: 'chatter',
  });
});

it('passes over parts that lie outside the text or out of order', () => {
  expect(make({ text: TEXT, summary: '', parts: [[10, 99]] }, '')).toBeUndefined();
  expect(
    make(
      {
        text: TEXT,
        summary: '',
        parts: [
          [10, 12],
          [0, 2],
        ],
      },
      '',
    ),
  ).toBeUndefined();
});
