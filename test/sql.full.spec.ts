import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { openDatabase } from '#store';
import { readOnlySuite } from '../libs/store/src/read-only-suite.fixture.js';
import { ownEnvironment, root } from './zhaiyao.fixture.js';

const settings = { data: 'unused', databaseUrl: await createTestDatabase() };
const database = await openDatabase(settings);
afterAll(() => database.close());

describe('read-only queries on PostgreSQL', () =>
  readOnlySuite(
    () => settings,
    (sql) => database.query(sql),
  ));

const QUERY = `-- 注释\nselect '4987654321098765' as id, n from generate_series(1, 2) n;\n`;
const sql = (args, input = '') =>
  execFileSync(process.execPath, [join(root, 'dist/apps/cli/src/main.js'), 'sql', ...args], {
    env: { ...ownEnvironment, DATABASE_URL: settings.databaseUrl },
    input,
    encoding: 'utf8',
  });

it('takes a query that starts with a comment, and writes JSON lines', () => {
  expect(sql([QUERY, '--format', 'jsonl'])).toBe(
    '{"id":"4987654321098765","n":1}\n{"id":"4987654321098765","n":2}\n',
  );
});

it.each(['utf8', 'utf16le'])('takes a query on stdin in %s, and writes plain CSV', (encoding) => {
  expect(sql(['--format', 'plain-csv'], Buffer.from(`\uFEFF${QUERY}`, encoding))).toBe(
    'id,n\n4987654321098765,1\n4987654321098765,2\n',
  );
});
