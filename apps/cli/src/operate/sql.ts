import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import {
  cellText,
  csvHeader,
  csvRows,
  plainCsvRows,
  queryReadOnly,
  type ResultPage,
  type StoreSettings,
} from '#store';
import { tableLines } from './table.js';

type Pages = AsyncIterable<ResultPage>;

/** Each page is aligned by itself, so that a result of any size streams. */
async function* asTable(pages: Pages): AsyncGenerator<string> {
  let count = 0;
  for await (const { columns, rows } of pages) {
    const lines = tableLines(
      columns,
      rows.map((row) => row.map(cellText)),
    );
    yield lines
      .slice(count === 0 ? 0 : 2)
      .map((line) => `${line}\n`)
      .join('');
    count += rows.length;
  }
  yield `(${count} ${count === 1 ? 'row' : 'rows'})\n`;
}

function jsonObjects({ columns, rows }: ResultPage): string[] {
  const repeated = columns.find((column, index) => columns.indexOf(column) < index);
  if (repeated)
    throw new Error(`two columns are named ${repeated}, and JSON can hold one: rename the other with AS`);
  return rows.map((row) =>
    JSON.stringify(Object.fromEntries(columns.map((column, index) => [column, row[index]]))),
  );
}

async function* asJson(pages: Pages): AsyncGenerator<string> {
  let separator = '';
  yield '[';
  for await (const page of pages) {
    const objects = jsonObjects(page);
    if (objects.length === 0) continue;
    yield separator + objects.map((object) => `\n${object}`).join(',');
    separator = ',';
  }
  yield '\n]\n';
}

async function* asJsonLines(pages: Pages): AsyncGenerator<string> {
  for await (const page of pages)
    yield jsonObjects(page)
      .map((object) => `${object}\n`)
      .join('');
}

async function* asCsv(pages: Pages, header: typeof csvHeader, lines: typeof csvRows): AsyncGenerator<string> {
  let first = true;
  for await (const { columns, rows } of pages) {
    yield (first ? header(columns) : '') + lines(rows);
    first = false;
  }
}

const FORMATTERS = {
  table: asTable,
  json: asJson,
  jsonl: asJsonLines,
  csv: (pages: Pages) => asCsv(pages, csvHeader, csvRows),
  'plain-csv': (pages: Pages) => asCsv(pages, (columns) => plainCsvRows([columns]), plainCsvRows),
};

/** The query as given or, for none or `-`, from stdin. */
export async function readQuery(given = '-'): Promise<string> {
  if (given !== '-') return given;
  if (process.stdin.isTTY) throw new Error('give the query as an argument, or on stdin');
  const bytes = await buffer(process.stdin);
  try {
    // PowerShell and Notepad save UTF-16 with this mark.
    return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8', { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error('the query on stdin is not UTF-8: save it as that', { cause });
  }
}

/** The result goes through a file, since the embedded database would stand still for a slow reader such as `less`. */
export async function printQuery(
  settings: StoreSettings,
  sql: string,
  format: keyof typeof FORMATTERS,
): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), 'zhaiyao-sql-'));
  const spool = await open(join(folder, 'result'), 'w+');
  // Unlinked at once, so that no kill leaves it behind.
  await rm(folder, { recursive: true });
  try {
    for await (const text of FORMATTERS[format](queryReadOnly(settings, sql))) await spool.writeFile(text);
    await pipeline(spool.createReadStream({ start: 0, autoClose: false }), process.stdout, { end: false });
  } catch (cause) {
    const { message, code, hint } = cause as NodeJS.ErrnoException & { hint?: string };
    throw new Error([message || code, hint].filter(Boolean).join('. '), { cause });
  } finally {
    await spool.close();
  }
}
