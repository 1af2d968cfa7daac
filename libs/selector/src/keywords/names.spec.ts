import { expect, it } from 'vitest';
import { tokensOf } from '#lattice';
import { topKeywords } from './keywords.js';

/** The keywords of a text whose words are parted by slashes. */
function keywordsOf(segmented: string): string[] {
  let end = 0;
  const words = segmented
    .split('/')
    .map((word): [number, number] => [end, (end += word.length)])
    .filter(([start, end]) => end - start > 1);
  return topKeywords(tokensOf({ text: segmented.replaceAll('/', ''), words }), () => 1).map(
    ({ word }) => word,
  );
}

it.each([
  ['王楚/钦/夺冠', ['王楚钦', '夺冠']],
  ['郑/思维/退役', ['郑思维', '退役']],
  ['欧阳/娜娜/登台', ['欧阳娜娜', '登台']],
  ['李砚/柯/夺冠/，/李砚/柯/落泪', ['李砚柯', '夺冠', '落泪']],
  ['王楚/说/，/王楚/说', ['王楚']],
  ['李明/强调/安全', ['李明', '安全']],
  ['一/张/照片', ['照片']],
  ['小/王/思维/敏捷', ['思维', '敏捷']],
  ['戴/口罩/，/戴/口罩', ['口罩']],
  ['刘/女士/，/刘/女士', ['女士']],
])('completes only the names of %s', (text, keywords) => expect(keywordsOf(text)).toEqual(keywords));

it('leaves out bare numbers and function words', () => {
  expect(keywordsOf('近日/记者/表示/我们/10/，/2024/，/3.5/，/十二/，/3000万/5G/三星/五一')).toEqual([
    '5G',
    '三星',
    '五一',
  ]);
});
