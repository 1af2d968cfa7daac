import { pipeline } from 'node:stream';
import { type CsvError, type Info, parse } from 'csv-parse';
import type { Columns } from './columns.js';
import { type Entry, FileError, MAX_RECORD_LENGTH } from './entry.js';
import { linesOf } from './text-stream.js';

const DELIMITERS = [',', '\t', ';', '|'];
const MOST_TITLE_LINES = 30;

export interface Header {
  delimiter: string;
  /** How many lines stand above it. */
  skipped: number;
  cells: string[];
}

/** The line, among the first, that names the most parts of a post. */
export function findHeader(head: string, columns: Columns): Header | undefined {
  let best: Header | undefined;
  let bestScore = 0;
  for (const [skipped, line] of head.split(/\r?\n|\r/, MOST_TITLE_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const cells = line.replaceAll('"', '').split(delimiter);
      const score = columns.headerScore(cells);
      if (score > bestScore) [best, bestScore] = [{ delimiter, skipped, cells }, score];
    }
  }
  return best;
}

/** A title may hold a stray quote, so the parser sees empty lines in its place. */
async function* withoutTitle(text: AsyncIterable<string>, { skipped }: Header): AsyncGenerator<string> {
  let index = 0;
  for await (const { line } of linesOf(text)) yield index++ < skipped ? '\n' : `${line}\n`;
}

/** Spreadsheets are told to keep digits as text with ="123" or '123. */
const unguarded = (cell: string): string => cell.replace(/^(?:="(\d+)"|'(\d+))\s*$/, '$1$2');

export async function* readCsv(
  text: AsyncIterable<string>,
  head: string,
  columns: Columns,
): AsyncGenerator<Entry> {
  const header = findHeader(head, columns);
  if (!header) throw new FileError(columns.noTextAmong(head.trim().split(/[\r\n]/, 1)));
  let fault: CsvError | undefined;
  const parser = parse({
    delimiter: header.delimiter,
    record_delimiter: '\n',
    ltrim: header.delimiter !== '\t' && header.cells.at(1)?.startsWith(' '),
    info: true,
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: MAX_RECORD_LENGTH,
    // A fault that ended the stream would take the rows before it along.
    skip_records_with_error: true,
    on_skip: (error) => void (fault ??= error),
  });
  const rows: AsyncIterable<{ record: string[]; info: Info }> = pipeline(
    withoutTitle(text, header),
    parser,
    () => {},
  );

  let names: string[] | undefined;
  let lastLine = 0;
  for await (const { record, info } of rows) {
    const place = `line ${lastLine + 1}`;
    lastLine = info.lines;
    if (record.every((cell) => !cell.trim())) continue;
    names ??= record;
    // Files that were joined repeat their header.
    if (names.every((name, index) => name === record[index]?.replace('\ufeff', ''))) continue;
    const value = Object.fromEntries(
      names.map((name, index): [string, string] => [name, unguarded(record[index] ?? '')]).reverse(),
    );
    const isAligned = record.slice(names.length).every((cell) => !cell.trim());
    yield {
      place,
      value,
      warning: isAligned ? undefined : 'the row has more cells than the header has names',
    };
  }
  if (fault) throw new FileError(`not valid CSV after line ${lastLine}: ${fault.message}`);
}
