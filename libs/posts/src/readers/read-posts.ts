import { createReadStream } from 'node:fs';
import { isFields } from '../fields.js';
import type { Warning } from '../post-error.js';
import { checkPost, type Post, PostError } from '../post.js';
import { Columns } from './columns.js';
import { findHeader, readCsv } from './csv.js';
import { type Entry, FileError } from './entry.js';
import { readJson, readJsonLines } from './json.js';
import { isSpiderText, readLines, readSpiderText } from './plain-text.js';
import type { FORMATS, ReaderSettings } from './settings.js';
import { peek, textOf } from './text-stream.js';

/** A post of a file, or why one record is not a post. `place` is as in "line 12". */
export type ReadResult = { place: string } & (
  { post: Post; warnings: Warning[]; error?: never } | { error: string; post?: never }
);

const HEAD_LENGTH = 256 * 1024;

function formatOf(name: string, head: string, columns: Columns): (typeof FORMATS)[number] {
  const start = head.trimStart();
  if (/^\[\s*(?:[[{"\]]|$)/.test(start)) return 'json';
  if (start.startsWith('{')) {
    const [first, second = ''] = start.split(/[\r\n]+/, 2);
    const isWholeLine = /}\s*$/.test(first) && first.length < HEAD_LENGTH;
    return isWholeLine || (second.startsWith('{"') && !/[[,]\s*$/.test(first)) ? 'jsonl' : 'json';
  }
  const extension = /\.(\w+?)(?:\.gz)?$/.exec(name.toLowerCase())?.[1];
  if (extension === 'csv' || extension === 'tsv') return 'csv';
  if (extension === 'jsonl' || extension === 'ndjson' || /^{".*}$/m.test(head)) return 'jsonl';
  if (extension === 'json') return 'json';
  // A line of a text file may happen to be the one word 内容.
  const header = findHeader(head, columns);
  return header && (header.skipped === 0 || header.cells.filter(Boolean).length > 1) ? 'csv' : 'text';
}

async function* entriesOf(
  name: string,
  bytes: AsyncIterable<Buffer>,
  columns: Columns,
  settings: ReaderSettings,
): AsyncGenerator<Entry> {
  const { head: chunks, whole } = await peek(textOf(bytes, settings.encoding ?? 'utf-8'), (read) => {
    const text = read.join('');
    return text.length >= HEAD_LENGTH || /[\r\n]/.test(text.trimStart());
  });
  const head = chunks.join('');
  if (!head.trim()) return;
  if (/\0.\0.\0/s.test(head.slice(0, 200)))
    throw new FileError('this looks like UTF-16: try --encoding utf-16le');
  const format = settings.inputFormat ?? formatOf(name, head, columns);
  if (format === 'jsonl') yield* readJsonLines(whole, columns);
  else if (format === 'json') yield* readJson(whole, columns);
  else if (format === 'csv') yield* readCsv(whole, head, columns);
  else yield* isSpiderText(head) ? readSpiderText(whole) : readLines(whole);
}

function resultOf(entry: Entry, columns: Columns, { crawledAt }: ReaderSettings): ReadResult {
  if ('error' in entry) return entry;
  const { place, value, warning } = entry;
  try {
    const { post, warnings } = checkPost(isFields(value) ? columns.toPost(value) : value, { crawledAt });
    const unmatched = isFields(value) ? columns.unmatchedFlags(value) : [];
    warnings.push(...unmatched.map((flag) => ({ cause: `${flag} names no column` })));
    if (warning) warnings.push({ cause: warning });
    return { place, post, warnings };
  } catch (error) {
    if (error instanceof PostError) return { place, error: error.message };
    throw error;
  }
}

const SYSTEM_FAULTS: Partial<Record<string, string>> = {
  ENOENT: 'no such file',
  EISDIR: 'this is a folder: name the files in it',
  EACCES: 'not allowed to read it',
};

/**
 * Streams the posts of a file, or of standard input for "-". A bad record is a result with an `error`;
 * a fault of the whole file throws a FileError that names it.
 */
export async function* readPosts(
  path: string,
  settings: ReaderSettings = {},
  onBytes?: (count: number) => void,
): AsyncGenerator<ReadResult> {
  async function* bytes(): AsyncGenerator<Buffer> {
    const stream: AsyncIterable<Buffer> = path === '-' ? process.stdin : createReadStream(path);
    for await (const chunk of stream) {
      onBytes?.(chunk.length);
      yield chunk;
    }
  }
  const columns = new Columns(settings);
  try {
    for await (const entry of entriesOf(path, bytes(), columns, settings))
      yield resultOf(entry, columns, settings);
  } catch (error) {
    const cause =
      error instanceof FileError ? error.message : SYSTEM_FAULTS[(error as NodeJS.ErrnoException).code ?? ''];
    throw cause ? new FileError(`${path}: ${cause}`, { cause: error }) : error;
  }
}
