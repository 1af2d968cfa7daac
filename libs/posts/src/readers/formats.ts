import type { Columns } from '../records/columns.js';
import { findHeader, readCsv } from './csv.js';
import { type Entry, FileError } from './entry.js';
import { readJson, readJsonLines } from './json.js';
import { whyNotPosts } from './not-posts.js';
import { isSpiderText, readLines, readSpiderText } from './plain-text.js';
import type { FORMATS } from './settings.js';
import { gunzipped, magicOf, peek, textOf, withoutStart } from './text-stream.js';
import { readXlsx } from './xlsx.js';

type TextFormat = (typeof FORMATS)[number];
export type Format = TextFormat | 'xlsx';

export interface FileSource {
  /** Its extension helps to tell the format. "-" is a pipe, whose first line must not wait for the next. */
  name: string;
  bytes: AsyncIterable<Buffer>;
}

const SHORTEST_HEAD = 16 * 1024;
const LONGEST_HEAD = 256 * 1024;
/** Twitter's archive is JSON that a script assigns to a name. */
const ASSIGNMENT = /^\s*(?:window\.YTD|Grailbird\.data)\.[\w.]+\s*=/;
const REFUSED: Partial<Record<string, string>> = {
  d0cf11e0: 'this is an .xls workbook, or one with a password: save it as .xlsx without one',
  '25504446': 'this is a PDF, not a file of posts',
  '53514c69': 'this is an SQLite database: export its table as CSV or JSON',
};

function formatOf(name: string, head: string, columns: Columns): TextFormat {
  const start = head.trimStart();
  if (/^\[\s*(?:[[{"\]]|$)/.test(start) || ASSIGNMENT.test(start)) return 'json';
  if (start.startsWith('{')) {
    const [first, second = ''] = start.split(/[\r\n]+/, 2);
    const isWholeLine = /}\s*$/.test(first) && first.length < LONGEST_HEAD;
    return isWholeLine || (second.startsWith('{"') && !/[[,]\s*$/.test(first)) ? 'jsonl' : 'json';
  }
  const extension = /\.(\w+?)(?:\.gz)?$/.exec(name.toLowerCase())?.[1];
  if (extension === 'csv' || extension === 'tsv') return 'csv';
  if (extension === 'jsonl' || extension === 'ndjson' || /^{".*}$/m.test(head)) return 'jsonl';
  if (extension === 'json') return 'json';
  // A line of a text file may happen to be the one word 内容.
  const header = findHeader(head, columns);
  if (header && (header.skipped === 0 || header.cells.filter(Boolean).length > 1)) return 'csv';
  const objection = isSpiderText(head) ? undefined : whyNotPosts(head, columns);
  if (objection) throw new FileError(objection);
  return 'text';
}

/** The records of a file. `onFormat` learns the format before the first of them. */
export async function* entriesOf(
  { name, bytes }: FileSource,
  columns: Columns,
  onFormat?: (format: Format) => void,
): AsyncGenerator<Entry> {
  const { encoding = 'utf-8', inputFormat } = columns.settings;
  const { magic, whole: plain } = await magicOf(gunzipped(bytes));
  if (REFUSED[magic]) throw new FileError(REFUSED[magic]);
  if (magic === '504b0304') {
    onFormat?.('xlsx');
    yield* readXlsx(plain, columns);
    return;
  }
  const { head: chunks, whole } = await peek(textOf(plain, encoding), (read) => {
    const text = read.join('');
    const isEnough = name === '-' || text.length >= SHORTEST_HEAD;
    return text.length >= LONGEST_HEAD || (isEnough && /[\r\n]/.test(text.trimStart()));
  });
  const head = chunks.join('');
  if (!head.trim()) return;
  if (/\0.\0.\0/s.test(head.slice(0, 200)))
    throw new FileError('this looks like UTF-16: try --encoding utf-16le');
  const format = inputFormat ?? formatOf(name, head, columns);
  onFormat?.(format);
  if (format === 'jsonl') yield* readJsonLines(whole, columns);
  else if (format === 'json')
    yield* readJson(withoutStart(whole, ASSIGNMENT.exec(head)?.[0].length ?? 0), columns);
  else if (format === 'csv') yield* readCsv(whole, head, columns);
  else yield* isSpiderText(head) ? readSpiderText(whole) : readLines(whole);
}
