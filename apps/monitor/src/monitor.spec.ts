import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { testMonitor } from './monitor-suite.fixture.js';
import { originOf } from './origin.js';

const data = mkdtempSync(join(tmpdir(), 'zhaiyao-monitor-'));
afterAll(() => rmSync(data, { recursive: true }));

testMonitor(async () => ({ data }));

it.each([
  [{ posted_at: '2025-03-02T12:00:00Z', from_file: true }, 'live'],
  [{ posted_at: '2025-03-02T11:59:00Z' }, 'old'],
  [{}, 'live'],
  [{ from_file: true }, 'old'],
  [{ replay_id: 1 }, 'replay'],
  [{ accepted_at: null }, 'first-release'],
])('takes a row with %j for %s', (row, origin) => {
  const plain = { accepted_at: '2025-03-03T12:00:00Z', posted_at: null, replay_id: null, from_file: false };
  expect(originOf({ ...plain, ...row })).toBe(origin);
});
