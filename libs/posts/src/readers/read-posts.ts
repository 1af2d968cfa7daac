import { createReadStream } from 'node:fs';
import { checkPost, hasLostDigits } from '../check-post.js';
import { isFields } from '../fields.js';
import { type Warning, warningOf } from '../post-error.js';
import { type Post, PostError } from '../post.js';
import { Columns } from '../records/columns.js';
import { type Reading, readRecord } from '../records/read-record.js';
import { type Entry, FileError, FlagError } from './entry.js';
import { withFlagsChecked } from './flags.js';
import { entriesOf, type FileSource, type Format } from './formats.js';
import type { ReaderSettings } from './settings.js';
import { SharedIds } from './shared-ids.js';

export type { FileSource, Format };

/** How a record was read. */
export interface Origin {
  layout?: string;
  /** All of its columns. */
  names: string[];
  used: Reading['used'];
}

/** A post of a file, or why one record is not a post. `place` is as in "line 12". */
export type ReadResult = { place: string; origin?: Origin } & (
  | { post: Post; warnings: Warning[]; error?: never; skipped?: never }
  | { error: string; post?: never; skipped?: never }
  | { skipped: string; noun: string; post?: never; error?: never }
);

export interface ReadEvents {
  onBytes?: (count: number) => void;
  onFormat?: (format: Format) => void;
}

const LOST_DIGITS =
  'a spreadsheet has rounded the id, so one is derived from the content (the original file would add these posts again)';

function resultOf(entry: Entry, columns: Columns, ids: SharedIds): ReadResult {
  if (!('value' in entry)) return entry;
  const { place, value } = entry;
  let origin: Origin | undefined;
  try {
    if (!isFields(value)) return { place, ...checkPost(value) };
    const match = columns.match(value);
    if (match.layout?.skip) return { place, skipped: match.layout.skip, noun: 'record' };
    const { fields, used, warnings } = readRecord(match, columns.settings);
    origin = { layout: match.layout?.name, names: entry.names ?? Object.keys(value), used };
    if (fields.text === undefined) throw new PostError(columns.noTextAmong(origin.names));
    if (entry.warning) warnings.push({ cause: entry.warning });
    if (hasLostDigits(fields.id)) {
      warnings.push(warningOf(LOST_DIGITS, fields.id));
      delete fields.id;
    }
    const checked = checkPost(fields, { crawledAt: columns.settings.crawledAt });
    const { post, warning } =
      used.id && fields.id !== undefined ? ids.settle(checked.post, used.id) : { post: checked.post };
    return {
      place,
      origin,
      post,
      warnings: [...warnings, ...checked.warnings, ...(warning ? [warning] : [])],
    };
  } catch (error) {
    if (error instanceof PostError) return { place, origin, error: error.message };
    throw error;
  }
}

const SYSTEM_FAULTS: Partial<Record<string, string>> = {
  ENOENT: 'no such file',
  EISDIR: 'this is a folder: name the files in it',
  EACCES: 'not allowed to read it',
};

export const nameOf = (file: string | FileSource): string => (typeof file === 'string' ? file : file.name);

/**
 * Streams the posts of an upload, of a path, or of standard input for "-". A bad record is a result with an `error`;
 * a fault of the whole file throws a FileError that names it.
 */
export async function* readPosts(
  file: string | FileSource,
  settings: ReaderSettings = {},
  { onBytes, onFormat }: ReadEvents = {},
): AsyncGenerator<ReadResult> {
  const name = nameOf(file);
  async function* bytes(): AsyncGenerator<Buffer> {
    const stream: AsyncIterable<Buffer> =
      typeof file !== 'string' ? file.bytes : file === '-' ? process.stdin : createReadStream(file);
    for await (const chunk of stream) {
      onBytes?.(chunk.length);
      yield chunk;
    }
  }
  const columns = new Columns(settings);
  const ids = new SharedIds();
  try {
    for await (const entry of withFlagsChecked(
      entriesOf({ name, bytes: bytes() }, columns, onFormat),
      columns,
    ))
      yield resultOf(entry, columns, ids);
  } catch (error) {
    const cause =
      error instanceof FileError ? error.message : SYSTEM_FAULTS[(error as NodeJS.ErrnoException).code ?? ''];
    throw cause ? new FileError(`${name}: ${cause}`, { cause: error }) : error;
  }
}

/** Why a file cannot be read with these flags, if a column that they name is missing. It reads only the file's start. */
export async function flagFault(path: string, settings: ReaderSettings): Promise<string | undefined> {
  if (new Columns(settings).flags().length === 0) return undefined;
  const results = readPosts(path, settings);
  try {
    await results.next();
    return undefined;
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return error.cause instanceof FlagError ? error.message : undefined;
  } finally {
    await results.return(undefined);
  }
}
