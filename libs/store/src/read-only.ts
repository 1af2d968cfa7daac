import pg from 'pg';
import Cursor from 'pg-cursor';
import { reachEmbedded } from '#embedded-db';
import { LIMIT_IDLE_TIME, serverEndpoint } from './endpoint.js';
import { checkQuery } from './query-guard.js';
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

export interface ResultPage {
  columns: string[];
  rows: unknown[][];
}

/**
 * Runs one query that can change nothing, whether a server is running or not, and yields at least one page.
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
    // Never committed. The role holds a superuser back from what a view may call.
    await client.query(`begin read only; ${LIMIT_IDLE_TIME}; set local standard_conforming_strings = on;
      select set_config('role', 'pg_read_all_data', true) where current_setting('is_superuser') = 'on'`);
    await checkQuery(client, sql);
    // A cursor takes a single statement, so none can follow a COMMIT.
    const cursor = client.query(
      new Cursor<unknown[]>(sql, parameters, { rowMode: 'array', types: { getTypeParser } }),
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
