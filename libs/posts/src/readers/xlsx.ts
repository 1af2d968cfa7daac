import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { unzipSync } from 'fflate';
import type { Columns } from '../records/columns.js';
import { type Entry, FileError, FlagError } from './entry.js';
import { MOST_TITLE_ROWS, Table } from './table.js';

/** A workbook cannot be streamed. This is its size, and that of its XML when unpacked. */
const MAX_WORKBOOK_MB = 256;
const HEAP_MB = 1536;
const TOO_LARGE = `the workbook is past the limit of ${MAX_WORKBOOK_MB} MB when unpacked: save it as CSV UTF-8`;

type Cell = string | boolean | Date | { number: string } | null;
type Sheet = { sheet: string; data: Cell[][] };

/** In a thread with a heap of its own, since a small file can describe a billion cells. */
const READER = `
  const { parentPort, workerData: { library, bytes } } = require('node:worker_threads');
  require(library)(bytes, { trim: false, parseNumber: (number) => ({ number }) })
    .then((sheets) => parentPort.postMessage(sheets));`;

async function wholeWorkbook(bytes: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    if ((size += chunk.length) > MAX_WORKBOOK_MB * 2 ** 20) throw new FileError(TOO_LARGE);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function checkContents(zip: Buffer): void {
  const sizes = new Map<string, number>();
  let total = 0;
  unzipSync(zip, { filter: ({ name, originalSize }) => !sizes.set(name, (total += originalSize)) });
  if (!sizes.has('xl/workbook.xml'))
    throw new FileError('this is a zip archive, and no .xlsx workbook: unpack it, and name the files in it');
  if (total > MAX_WORKBOOK_MB * 2 ** 20) throw new FileError(TOO_LARGE);
}

async function sheetsOf(bytes: Buffer): Promise<Sheet[]> {
  let worker: Worker | undefined;
  try {
    checkContents(bytes);
    worker = new Worker(READER, {
      eval: true,
      execArgv: [],
      workerData: { library: createRequire(import.meta.url).resolve('read-excel-file/universal'), bytes },
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
    });
    const [sheets] = (await once(worker, 'message')) as [Sheet[]];
    return sheets;
  } catch (error) {
    if (error instanceof FileError) throw error;
    const { code, message } = error as NodeJS.ErrnoException;
    throw new FileError(
      code === 'ERR_WORKER_OUT_OF_MEMORY'
        ? 'the workbook has too many cells: save it as CSV UTF-8'
        : `the workbook is damaged: ${message}`,
    );
  } finally {
    await worker?.terminate();
  }
}

function textOf(cell: Cell): string {
  if (cell === null || typeof cell !== 'object') return String(cell ?? '');
  // A cell's time has no zone, and is a fraction of a day.
  if (cell instanceof Date)
    return new Date(Math.round(cell.getTime() / 1000) * 1000).toJSON()?.slice(0, 19).replace('T', ' ') ?? '';
  const number = Number(cell.number);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER ? String(number) : cell.number;
}

/** Reads every sheet that has a column of text. */
export async function* readXlsx(bytes: AsyncIterable<Buffer>, columns: Columns): AsyncGenerator<Entry> {
  const sheets = (await sheetsOf(await wholeWorkbook(bytes)))
    .filter(({ data }) => data.length > 0)
    .map(({ sheet, data }) => {
      const top = data.slice(0, MOST_TITLE_ROWS).map((row) => row.map(textOf));
      const scores = top.map((cells) => columns.headerScore(cells));
      return { sheet, data, top, headerAt: scores.indexOf(Math.max(1, ...scores)) };
    });
  if (sheets.length > 0 && sheets.every(({ headerAt }) => headerAt < 0))
    throw new FlagError(columns.noTextAmong(sheets[0].top.find((cells) => cells.some(Boolean)) ?? []));
  for (const { sheet, data, top, headerAt } of sheets) {
    if (headerAt < 0) {
      yield { place: `sheet ${sheet}`, skipped: 'no column of it is known as the text', noun: 'sheet' };
      continue;
    }
    const table = new Table(top[headerAt], columns);
    for (let at = headerAt + 1; at < data.length; at++) {
      const entry = table.entryOf(data[at].map(textOf), `sheet ${sheet} row ${at + 1}`);
      if (entry) yield entry;
    }
  }
}
