import { expect, it } from 'vitest';
import { DATE_PROBLEMS, dateInId, parseDate, parsePastDate } from './dates.js';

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
  'Fri, 31 May 2024 10:00:00 UT',
  'Fri, 31 May 2024 10:00:00 Z',
  'Fri, 31 May 2024 18:00:00 +08:00',
  'Fri, 31 May 2024 18:00:00+0800',
  'Fri, 31 May 2024 18:00:00 +800',
  'Fri, 31 May 2024 18:00:00 GMT+8',
  'Fri, 31 May 2024 18:00:00 +0800 (CST)',
  'Fri, 31 May 2024 18:00:00 CST',
  'Monday, 31 May 2024 5:00 -05:00',
  '周五, 31 May 2024 18:00:00 +0800',
  'Fri May 31 2024 18:00:00 GMT+0800 (中国标准时间)',
  'Fri May 31 18:00:00 CST 2024',
  '2024-05-31 18:00:00 +0800 CST',
  '2024年5月31日 星期五 18:00',
  '发布于 2024-05-31 18:00',
  '2024-05-31 18:00-19:00',
  '2024-05-31 18:00~19:00',
  '2024-05-31T05:00-05:00',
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

it.each([
  ['Fri, 31 May 2024 18:00:00 +8000', 'zone'],
  ['Fri May 31 18:00:00 +8000 2024', 'zone'],
  ['2024-05-31 18:00:00+99', 'zone'],
  ['2024-05-31T18:00:00.5+08:75', 'zone'],
  ['2024-05-31 09:00-11:00', 'range'],
  ['2999-01-01', 'future'],
  ['1900-01-01', 'placeholder'],
  ['1970-01-01 08:00:00', 'placeholder'],
])('gives a post no date for %j', (spelling, problem) =>
  expect(parsePastDate(spelling)).toEqual({ date: null, problem: DATE_PROBLEMS[problem] }),
);

it('reads a year of two digits as the nearer one', () => {
  expect(parseDate('99年5月1日 08:00').date).toEqual(new Date('1999-05-01T00:00Z'));
  expect(parseDate('24年5月1日 08:00').date).toEqual(new Date('2024-05-01T00:00Z'));
});

it('keeps what the first release put in a derived id', () => {
  expect(dateInId('Fri, 31 May 2024 18:00:00+0800')).toBe('Fri, 31 May 2024 18:00:00+0800');
  expect(dateInId('99年5月1日 08:00')).toBe('2099-05-01T00:00:00.000Z');
});
