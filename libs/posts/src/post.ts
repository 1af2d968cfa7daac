import { createHash } from 'node:crypto';
import type { Post } from '#contracts';
import { parseDate } from './dates.js';
import { isOwnHeadline } from './own-headline.js';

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
};

export type { Post };

/** A fault of the post itself, which no retry will mend. */
export class PostError extends Error {}

export interface AcceptOptions {
  /** For a post that names no source. */
  source?: string;
  /** When the post was read: relative dates and dates without a year count from here. */
  crawledAt?: Date;
}

export interface AcceptedPost {
  post: Post;
  warnings: string[];
  /** Why a date that was given is not in the post. */
  dateProblem?: { cause: string; value: string };
}

/** NUL and half a surrogate pair, which Postgres cannot hold. */
const UNSTORABLE = /[\0\p{Surrogate}]/gu;
const ROUNDED_ID = /^\d(?:[.,]\d+e\+?|e\+)\d+$/i;

const kindOf = (value: unknown): string =>
  value === null
    ? 'null'
    : Array.isArray(value)
      ? 'an array'
      : typeof value === 'object'
        ? 'an object'
        : `a ${typeof value}`;

function readField(fields: Record<string, unknown>, name: keyof typeof LIMITS): string {
  const value = fields[name] ?? '';
  if (typeof value !== 'string' && (typeof value !== 'number' || name === 'text')) {
    throw new PostError(`${name} must be a string, not ${kindOf(value)}`);
  }
  const text = String(value).replace(UNSTORABLE, '');
  const limit = LIMITS[name];
  if (text.length > limit && (text.length > 2 * limit || [...text].length > limit)) {
    throw new PostError(`${name} is longer than the limit of ${limit.toLocaleString('en')} characters`);
  }
  return name === 'text' ? text : text.trim();
}

function readId(fields: Record<string, unknown>): string {
  const given = readField(fields, 'id');
  // pandas writes a column of integers with a gap in it as floats.
  const id = given.replace(/^(\d+)\.0$/, '$1');
  const wasFloat = id !== given || typeof fields.id === 'number';
  if (ROUNDED_ID.test(id) || (wasFloat && Math.abs(Number(id)) > Number.MAX_SAFE_INTEGER)) {
    throw new PostError(
      `id ${given} has lost digits, as when a spreadsheet saves it as a number: use the original file, or keep the column as text`,
    );
  }
  return id;
}

function readHeadline(fields: Record<string, unknown>, text: string): string {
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

/** Validates a post from outside. Accepting an accepted post changes nothing. */
export function acceptPost(value: unknown, options: AcceptOptions = {}): AcceptedPost {
  if (kindOf(value) !== 'an object') throw new PostError(`a post must be an object, not ${kindOf(value)}`);
  const fields = value as Record<string, unknown>;
  const text = readField(fields, 'text');
  if (!text.trim()) throw new PostError(`text is ${fields.text == null ? 'missing' : 'empty'}`);
  const author = readField(fields, 'author');
  const url = readField(fields, 'url');
  const headline = readHeadline(fields, text);

  const given = fields.created_at ?? '';
  const spelling = typeof given === 'string' ? readField(fields, 'created_at') : JSON.stringify(given);
  const parsed = spelling ? parseDate(spelling, options.crawledAt) : undefined;
  // The id does not depend on when the file is said to have been crawled.
  const stableDate = (): string => parseDate(spelling).date?.toISOString() ?? spelling;

  const post: Post = {
    source: readField(fields, 'source') || readField({ source: options.source }, 'source') || DEFAULT_SOURCE,
    id: readId(fields) || deriveId([text, author, url, stableDate()]),
    text,
    author: author || null,
    url: url || null,
    created_at: parsed?.date?.toISOString() ?? null,
    ...(headline && { headline }),
  };
  if (!parsed?.problem) return { post, warnings: [] };
  const dateProblem = { cause: parsed.problem, value: spelling.slice(0, 40).toWellFormed() };
  return {
    post,
    warnings: [`kept with no date, since ${dateProblem.cause}: ${dateProblem.value}`],
    dateProblem,
  };
}
