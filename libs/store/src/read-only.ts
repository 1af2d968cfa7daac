import pg from 'pg';
import Cursor from 'pg-cursor';
import { reachEmbedded } from '#embedded-db';
import { LIMIT_IDLE_TIME, serverEndpoint } from './endpoint.js';
import type { StoreSettings } from './settings.js';

const PAGE_ROWS = 1000;
const { BYTEA, DATE, INT8, INTERVAL, TIMESTAMP } = pg.types.builtins;
/** pg would make objects of these, and shift those without a zone by the machine's. */
const KEPT_AS_TEXT = new Set<number>([BYTEA, DATE, INTERVAL, TIMESTAMP]);

function getTypeParser(type: number): (text: string) => unknown {
  if (KEPT_AS_TEXT.has(type)) return String;
  if (type === Number(INT8)) return (text) => (Number.isSafeInteger(Number(text)) ? Number(text) : text);
  return pg.types.getTypeParser(type) as (text: string) => unknown;
}

/** pg-cursor has no answer to COPY, and would crash the process. */
class RowCursor extends Cursor<unknown[]> {
  declare handleError: (error: Error) => void;
  private refused = false;

  handleCopyData(): void {
    if (!this.refused)
      this.handleError(new Error('COPY is not supported: give the query itself, with --format csv'));
    this.refused = true;
  }
}

export interface ResultPage {
  columns: string[];
  rows: unknown[][];
}

/**
 * Runs one statement that can change nothing, whether a server is running or not, and yields at least one page.
 * The embedded database serves nobody else until the last page is taken, so do not dawdle between pages.
 */
export async function* queryReadOnly(
  settings: StoreSettings,
  sql: string,
  parameters: unknown[] = [],
): AsyncGenerator<ResultPage> {
  const endpoint = settings.databaseUrl
    ? serverEndpoint(settings.databaseUrl)
    : await reachEmbedded(settings.data);
  const client = new pg.Client(endpoint.config);
  // The query under way reports a lost connection too.
  client.on('error', () => undefined);
  try {
    await client.connect();
    // A superuser could write files even in a read-only transaction.
    await client.query(`begin read only; ${LIMIT_IDLE_TIME};
      select set_config('role', 'pg_read_all_data', true) where current_setting('is_superuser') = 'on'`);
    // A cursor takes a single statement, so none can follow a COMMIT.
    const cursor = client.query(
      new RowCursor(sql, parameters, { rowMode: 'array', types: { getTypeParser } }),
    );
    let page: ResultPage;
    do {
      page = await readPage(cursor);
      yield page;
    } while (page.rows.length === PAGE_ROWS);
  } finally {
    await client.end();
    await endpoint.close();
  }
}

function readPage(cursor: Cursor<unknown[]>): Promise<ResultPage> {
  return new Promise((resolve, reject) => {
    cursor.read(PAGE_ROWS, (error, rows, result) => {
      if (error) reject(error);
      else resolve({ columns: result?.fields.map(({ name }) => name) ?? [], rows });
    });
  });
}
