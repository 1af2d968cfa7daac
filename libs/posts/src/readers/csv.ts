import { pipeline } from 'node:stream';
import { type CsvError, parse } from 'csv-parse';
import type { Columns } from '../records/columns.js';
import { type Entry, FileError, FlagError, MAX_RECORD_LENGTH } from './entry.js';
import { MOST_TITLE_ROWS, Table } from './table.js';
import { withoutStart } from './text-stream.js';

export const DELIMITERS = [',', '\t', ';', '|'];
const LINE_END = /\r\n?|\n/g;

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
  for (const [skipped, line] of head.split(LINE_END, MOST_TITLE_ROWS).entries()) {
    for (const delimiter of DELIMITERS) {
      const cells = line.replaceAll('"', '').split(delimiter);
      const score = columns.headerScore(cells);
      if (score > bestScore) [best, bestScore] = [{ delimiter, skipped, cells }, score];
    }
  }
  return best;
}

export async function* readCsv(
  text: AsyncIterable<string>,
  head: string,
  columns: Columns,
): AsyncGenerator<Entry> {
  const header = findHeader(head, columns);
  if (!header) throw new FlagError(columns.noTextAmong(head.trim().split(/[\r\n]/, 1)));
  let fault: CsvError | undefined;
  const parser = parse({
    delimiter: header.delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    ltrim: header.delimiter !== '\t' && header.cells.at(1)?.startsWith(' '),
    relax_column_count: true,
    relax_quotes: true,
    max_record_size: MAX_RECORD_LENGTH,
    // A fault that ended the stream would take the rows before it along.
    skip_records_with_error: true,
    on_skip: (error) => void (fault ??= error),
  });
  // A title may hold a stray quote, so the parser does not see it.
  const title = head.match(/[^\r\n]*(?:\r\n?|\n)/gy)?.slice(0, header.skipped) ?? [];
  const rows: AsyncIterable<string[]> = pipeline(withoutStart(text, title.join('').length), parser, () => {});

  let table: Table | undefined;
  let lastLine = header.skipped;
  for await (const cells of rows) {
    const place = `line ${lastLine + 1}`;
    lastLine += cells.reduce((lines, cell) => lines + (cell.match(LINE_END)?.length ?? 0), 1);
    table ??= new Table(cells, columns);
    const entry = table.entryOf(cells, place);
    if (entry) yield entry;
  }
  if (fault?.code === 'CSV_QUOTE_NOT_CLOSED')
    throw new FileError(`not valid CSV after line ${lastLine}: a quote is opened and never closed`);
  if (fault) throw new FileError(`not valid CSV after line ${lastLine}: ${fault.message}`);
}
