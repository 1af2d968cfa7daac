import type { Post } from '#contracts';
import type { Fields } from './fields.js';
import { type Warning, warningOf } from './post-error.js';

const REACH = ['reposts', 'comments', 'likes'] as const;
type Reach = Pick<Post, (typeof REACH)[number]>;

const UNITS: Partial<Record<string, number>> = { 千: 1e3, k: 1e3, 万: 1e4, 萬: 1e4, w: 1e4, m: 1e6, 亿: 1e8 };
const COUNT = /^(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?) ?([千k万萬wm亿])?\+?$/;
/** Where the count is 0, a page shows the name of the button. */
const BUTTON = /^(?:点?赞|评论|回复|转发|分享)$/;
/** What crawlers, pandas and databases write for a count that they lack. */
const ABSENT = /^(?:|none|null|nan|n\/a|-1?|无)$/;
const LARGEST = 2 ** 31 - 1;

/** Reads 1234, "1,234", "1.2万" and "10万+". Gives undefined for no count, and NaN for something else. */
function parseCount(value: unknown): number | undefined {
  if (typeof value !== 'string' && typeof value !== 'number') return value == null ? undefined : NaN;
  const text = String(value).trim().slice(0, 40).normalize('NFKC').toLowerCase();
  if (ABSENT.test(text)) return undefined;
  if (BUTTON.test(text)) return 0;
  const [, digits, unit] = COUNT.exec(text) ?? [];
  const number = Number(digits?.replaceAll(',', ''));
  const count = unit ? Math.round(number * (UNITS[unit] ?? 1)) : number;
  return Number.isInteger(count) && count <= LARGEST ? count : NaN;
}

export function readReach(fields: Fields, warnings: Warning[]): Reach {
  const reach: Reach = {};
  for (const name of REACH) {
    const count = parseCount(fields[name]);
    if (Number.isNaN(count))
      warnings.push(warningOf(`kept without ${name}, which is no count`, fields[name]));
    else if (count !== undefined) reach[name] = count;
  }
  return reach;
}
