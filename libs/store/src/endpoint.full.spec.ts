import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { required } from '../../bus/src/kafka/kafka.fixture.js';
import { openDatabase } from './database.js';
import { queryReadOnly } from './read-only.js';

const data = mkdtempSync(join(tmpdir(), 'zhaiyao-endpoint-'));
afterAll(() => rmSync(data, { recursive: true }));

async function idleLimit(databaseUrl?: string) {
  const sql = `select current_setting('idle_in_transaction_session_timeout')`;
  for await (const { rows } of queryReadOnly({ data, databaseUrl }, sql)) return rows[0][0];
}

it("limits a transaction's idle time on a server, and never in PGlite", async () => {
  expect(await idleLimit(required('TEST_DATABASE_URL'))).toBe('1min');
  const database = await openDatabase({ data });
  expect(await idleLimit().finally(() => database.close())).toBe('0');
});
