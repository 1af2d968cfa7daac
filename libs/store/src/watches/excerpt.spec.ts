import { expect, it } from 'vitest';
import { parseQuery } from '../search/parse-query.js';
import { excerptOf } from './excerpt.js';

it.each([
  [
    '降雪',
    '老人获救',
    '【老人获救】他跌落山沟。当地没有降雪，气温很低。次日获救。',
    '当地没有降雪，气温很低。',
  ],
  ['降雪 OR 获救', '老人获救', '当地降雪。', null],
  ['5g', '基站开通', '建成。这是首个５Ｇ基站！', '这是首个５Ｇ基站！'],
  ['author:甲 -(山沟)', '老人获救', '甲跌落山沟。', null],
  [
    '降雪',
    '老人获救',
    `${'𠮷'.repeat(99)}降雪${'乙'.repeat(99)}`,
    `…${'𠮷'.repeat(30)}降雪${'乙'.repeat(30)}…`,
  ],
  [
    '降雪',
    '老人获救',
    `#${'甲'.repeat(40)}#昨天，当地降雪，很冷，${'乙'.repeat(40)}`,
    '…昨天，当地降雪，很冷…',
  ],
])('shows why %s matches %s', (query, title, text, excerpt) => {
  expect(excerptOf(parseQuery(query), title, text)).toBe(excerpt);
});
