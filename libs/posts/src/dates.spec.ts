import { expect, it } from 'vitest';
import { DATE_PROBLEMS, parseDate } from './dates.js';

it.each([
  '2024-05-31 18:00',
  '2024-05-31T18:00:00',
  '2024-05-31 18:00:00+08',
  '2024-05-31 18:00:00+08:00',
  '2024-05-31T10:00:00.000Z',
  '2024-05-31 05:30:00 -0430',
  '2024/5/31 18:00',
  '2024/5/31 下午6:00',
  '2024-05-31 6:00 PM',
  '2024年05月31日 18:00',
  '20240531180000',
  'Fri May 31 18:00:00 +0800 2024',
  'Fri, 31 May 2024 10:00:00 GMT',
  'Fri, 31 May 2024 18:00:00',
  '31/05/2024 18:00',
  '5/31/2024 6:00 PM',
  '31.05.2024 18:00',
  '45443.75',
  1717149600,
  '1717149600',
  1717149600000,
])('reads %j', (spelling) => expect(parseDate(spelling).date).toEqual(new Date('2024-05-31T10:00Z')));

it.each([
  ['刚刚', '2025-01-01T00:30'],
  ['20秒前', '2025-01-01T00:29:40'],
  ['5分钟前 转赞人数超过100', '2025-01-01T00:25'],
  ['2小时前', '2024-12-31T22:30'],
  ['今天00:10', '2025-01-01T00:10'],
  ['昨天 23:54', '2024-12-31T23:54'],
  ['01月01日 00:05', '2025-01-01T00:05'],
  ['5月31日 23:54', '2024-05-31T23:54'],
])('counts %j from the crawl, and never from today', (spelling, beijing) => {
  expect(parseDate(spelling, new Date('2025-01-01T00:30+08:00')).date).toEqual(new Date(`${beijing}+08:00`));
  expect(parseDate(spelling).problem).toBe(DATE_PROBLEMS.relative);
});

it('guesses nothing', () => {
  expect(parseDate('01/02/2024').problem).toBe(DATE_PROBLEMS.ambiguous);
  for (const spelling of ['2024-02-30', '37', '上周'])
    expect(parseDate(spelling).problem).toBe(DATE_PROBLEMS.unreadable);
});
