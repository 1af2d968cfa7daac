import { createHash } from 'node:crypto';
import type { Post } from '#contracts';
import { dateInId, parsePastDate } from './dates.js';
import { readExtra } from './extra.js';
import { type Fields, isFields, storable } from './fields.js';
import { isOwnHeadline } from './own-headline.js';
import { PostError, type Warning, warningOf } from './post-error.js';
import { readReach } from './reach.js';

export const MAX_POST_CHARACTERS = 20_000;
export const MAX_HEADLINE_CHARACTERS = 200;
export const DEFAULT_SOURCE = 'default';
const LIMITS = {
  text: MAX_POST_CHARACTERS,
  headline: MAX_HEADLINE_CHARACTERS,
  source: 100,
  id: 500,
  author: 500,
  url: 4_000,
  created_at: Infinity,
  crawled_at: Infinity,
};

export interface AcceptOptions {
  /** For a post that names no source. */
  source?: string;
  /** For a post that has no `crawled_at`: relative dates and dates without a year count from here. */
  crawledAt?: Date;
}

const ROUNDED_ID = /^\d(?:[.,]\d+e\+?|e\+)\d+$/i;

const kindOf = (value: unknown): string =>
  value === null
    ? 'null'
    : Array.isArray(value)
      ? 'an array'
      : typeof value === 'object'
        ? 'an object'
        : `a ${typeof value}`;

function readField(fields: Fields, name: keyof typeof LIMITS): string {
  const value = fields[name] ?? '';
  if (typeof value !== 'string' && (typeof value !== 'number' || name === 'text')) {
    throw new PostError(`${name} must be a string, not ${kindOf(value)}`);
  }
  const text = storable(String(value));
  const limit = LIMITS[name];
  if (text.length > limit && (text.length > 2 * limit || [...text].length > limit)) {
    throw new PostError(`${name} is longer than the limit of ${limit.toLocaleString('en')} characters`);
  }
  return name === 'text' ? text : text.trim();
}

/** An id as it is stored. pandas writes a column of integers with a gap in it as floats. */
export const normalizeId = (id: string): string =>
  storable(id)
    .trim()
    .replace(/^(\d+)\.0$/, '$1');

/** 4.9E+15, or a float that is too large to hold every digit. */
export function hasLostDigits(given: unknown): boolean {
  if (typeof given !== 'string' && typeof given !== 'number') return false;
  const id = normalizeId(String(given));
  const wasFloat = typeof given === 'number' || /\.0\s*$/.test(given);
  return ROUNDED_ID.test(id) || (wasFloat && Math.abs(Number(id)) > Number.MAX_SAFE_INTEGER);
}

function readHeadline(fields: Fields, text: string): string {
  const { headline } = fields;
  // Too long to be the text's own, and slow to compare with it.
  if (typeof headline === 'string' && headline.length > 2 * MAX_POST_CHARACTERS)
    return readField(fields, 'headline');
  if (typeof headline === 'string' && (!headline.trim() || isOwnHeadline(headline, text))) return '';
  return readField(fields, 'headline');
}

/** Stored keys depend on this, so it must never change. */
const deriveId = (content: string[]): string =>
  createHash('sha256').update(JSON.stringify(content)).digest('hex').slice(0, 24);

function spellingOf(fields: Fields, name: 'created_at' | 'crawled_at'): string {
  const given = fields[name] ?? '';
  return typeof given === 'string' ? readField(fields, name) : JSON.stringify(given);
}

/** The id that a post gives, or else one derived from its content. */
export function idOf(fields: Fields): string {
  const given = readField(fields, 'id');
  if (hasLostDigits(fields.id)) {
    throw new PostError(
      `id ${given} has lost digits, as when a spreadsheet saves it as a number: use the original file, or keep the column as text`,
    );
  }
  if (given) return normalizeId(given);
  const content = (['text', 'author', 'url'] as const).map((name) => readField(fields, name));
  return deriveId([...content, dateInId(spellingOf(fields, 'created_at'))]);
}

type Times = Pick<Post, 'created_at' | 'approximate_date' | 'crawled_at'>;

function readTimes(fields: Fields, options: AcceptOptions, warnings: Warning[]): Times {
  const [posted, crawled] = [spellingOf(fields, 'created_at'), spellingOf(fields, 'crawled_at')];
  const crawl = crawled ? parsePastDate(crawled) : undefined;
  if (crawl?.problem) warnings.push(warningOf('kept without crawled_at, which is no past date', crawled));
  const parsed = posted ? parsePastDate(posted, crawl?.date ?? options.crawledAt) : undefined;
  if (parsed?.problem) warnings.push(warningOf(`kept with no date, since ${parsed.problem}`, posted));
  const isApproximate = parsed?.date && (parsed.approximate || fields.approximate_date === true);
  return {
    created_at: parsed?.date?.toISOString() ?? null,
    ...(isApproximate && { approximate_date: true }),
    ...(crawl?.date && { crawled_at: crawl.date.toISOString() }),
  };
}

/** Validates a post whose fields have our own names. */
export function checkPost(fields: unknown, options: AcceptOptions = {}): { post: Post; warnings: Warning[] } {
  if (!isFields(fields)) throw new PostError(`a post must be an object, not ${kindOf(fields)}`);
  const text = readField(fields, 'text');
  if (!text.trim()) throw new PostError(`text is ${fields.text == null ? 'missing' : 'empty'}`);
  const author = readField(fields, 'author');
  const url = readField(fields, 'url');
  const headline = readHeadline(fields, text);
  const warnings: Warning[] = [];
  const extra = readExtra(fields.extra, warnings);

  const post: Post = {
    source: readField(fields, 'source') || readField({ source: options.source }, 'source') || DEFAULT_SOURCE,
    id: idOf(fields),
    text,
    author: author || null,
    url: url || null,
    ...readTimes(fields, options, warnings),
    ...(headline && { headline }),
    ...readReach(fields, warnings),
    ...(extra && { extra }),
    ...(fields.from_file === true && { from_file: true }),
  };
  return { post, warnings };
}
