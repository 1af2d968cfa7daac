import type { Post } from '#contracts';
import { type AcceptOptions, checkPost, idOf } from './check-post.js';
import { type Fields, isFields } from './fields.js';
import { PostError } from './post-error.js';
import { Columns } from './records/columns.js';
import { type Reading, readRecord } from './records/read-record.js';
import { recordsIn } from './records/wrappers.js';

export {
  type AcceptOptions,
  DEFAULT_SOURCE,
  MAX_HEADLINE_CHARACTERS,
  MAX_POST_CHARACTERS,
  normalizeId,
} from './check-post.js';
export { type Post, PostError };

export interface AcceptedPost {
  post: Post;
  warnings: string[];
}

const COLUMNS = new Columns();
/** The fields that a post's key and text come from. */
const KEYED = ['text', 'id', 'source', 'author', 'url', 'created_at'];
const STATUS_MARKS =
  'mid idstr mblogid bid text_raw isLongText pic_urls reposts_count comments_count attitudes_count'.split(
    ' ',
  );

/** A whole status of Weibo's APIs, whose `source` is the author's phone or app. */
function isWeiboStatus(record: Fields): boolean {
  const { user, created_at: date } = record;
  if (!isFields(user) || typeof date !== 'string') return false;
  const isWeiboDate = /^\w{3} \w{3} \d\d [\d:]{8} \+0800 \d{4}$/.test(date);
  const marks = STATUS_MARKS.filter((name) => name in record).length + Number(isWeiboDate);
  // With `text`, it may as well be a sender's own record that borrows a few names.
  return marks >= ('text' in record ? 2 : 1);
}

/** Whether a record was written for us, and so its text and key are taken as they stand. */
function isAddressedToUs(record: Fields, { used }: Reading): boolean {
  if (typeof record.text !== 'string' || !record.text.trim() || isWeiboStatus(record)) return false;
  if (record.source != null && record.source !== '') return true;
  const columns = [used.text, used.id, used.author, used.url, used.date, used.quotedText];
  return columns.every((column) => column === undefined || KEYED.includes(column));
}

/** The one post in a wrapper, such as a card of m.weibo.cn. */
function unwrapped(value: Fields): unknown {
  const [first, second] = recordsIn(value, COLUMNS);
  if (second !== undefined && isFields(first) && COLUMNS.match(first).has('text'))
    throw new PostError('this holds several posts: send them as an array, or import the file');
  return isFields(first) ? first : value;
}

function read(value: unknown): { fields: unknown } & Pick<Reading, 'warnings'> {
  const record = isFields(value) ? unwrapped(value) : value;
  if (!isFields(record)) return { fields: record, warnings: [] };
  const reading = readRecord(COLUMNS.match(record), {});
  const fields: Fields = {
    ...reading.fields,
    source: isWeiboStatus(record) ? undefined : (record.source ?? reading.fields.source),
    approximate_date: record.approximate_date,
    from_file: record.from_file,
  };
  if (isAddressedToUs(record, reading)) {
    for (const name of KEYED) if (record[name] != null && record[name] !== '') fields[name] = record[name];
    fields.id = idOf(record);
  }
  return { fields, warnings: reading.warnings };
}

/** Reads a post from outside, under any names that a file may use. Accepting an accepted post changes nothing. */
export function acceptPost(value: unknown, options: AcceptOptions = {}): AcceptedPost {
  const { fields, warnings: remarks } = read(value);
  const { post, warnings } = checkPost(fields, options);
  return { post, warnings: [...remarks, ...warnings].map((warning) => `${warning.cause}: ${warning.value}`) };
}
