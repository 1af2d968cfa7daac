import type { Facts } from './types.js';

const BLANKS = /[\s\u200b-\u200d\ufeff]/g;
/** Weibo's pages draw the arrow after 展开全文 with a "c", and its API puts a link there. */
const TRUNCATION = /(?:[….]{0,6}(?:展开|阅读|查看)?全文(?:c|[:：]?https?:\S*)?|…{1,6}|\.{3,6})$/;
const LONGEST_MARK = 200;
const [MINUTE, DAY, BEIJING] = [60_000, 86_400_000, 8 * 3_600_000];
const LEAST_LIKENESS = 0.3;

/** Whether a text is the start of another, followed by a mark of truncation. */
export function isCutOff(text: string, whole: string): boolean {
  const compact = text.replace(BLANKS, '');
  const mark = TRUNCATION.exec(compact.slice(-LONGEST_MARK))?.[0];
  return mark !== undefined && whole.replace(BLANKS, '').startsWith(compact.slice(0, -mark.length));
}

/** Crawlers write one time to the second, to the minute or to the day. */
function isSameTime(one: string, other: string): boolean {
  const [early, late] = [one, other].map((time) => Date.parse(time) + BEIJING).sort((a, b) => a - b);
  return [1000, MINUTE, DAY].some((unit) => early === late - (late % unit)) || early === late;
}

export const absoluteDate = ({ created_at, approximate_date }: Facts): string | null =>
  approximate_date ? null : created_at;

/** Whether the author or the date shows that two sendings are of different posts. */
export function areDifferentPosts(one: Facts, other: Facts): boolean {
  if (one.author && other.author && one.author !== other.author) return true;
  const [date, otherDate] = [absoluteDate(one), absoluteDate(other)];
  return date !== null && otherDate !== null && !isSameTime(date, otherDate);
}

const pairsOf = (text: string): Set<string> =>
  new Set(Array.from({ length: Math.max(1, text.length - 1) }, (_, at) => text.slice(at, at + 2)));

/** Whether two texts share too little for one to be an edit of the other. */
export function areUnlike(one: string, other: string): boolean {
  const [fewer, more] = [pairsOf(one), pairsOf(other)].sort((a, b) => a.size - b.size);
  return [...fewer].filter((pair) => more.has(pair)).length < LEAST_LIKENESS * fewer.size;
}
