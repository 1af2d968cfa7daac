import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { hostEmbedded } from '#embedded-db';
import { testUpgrade } from './upgrade-suite.fixture.js';

const data = mkdtempSync(join(tmpdir(), 'zhaiyao-upgrade-'));
let host;
afterAll(async () => {
  await host?.close();
  rmSync(data, { recursive: true });
});

testUpgrade(async () => {
  host = await hostEmbedded(data, console.error);
  return `postgresql://postgres@localhost:5432/postgres?host=${encodeURIComponent(join(data, 'socket'))}`;
});
