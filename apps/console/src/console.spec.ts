import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { testConsole } from './console-suite.fixture.js';

const data = mkdtempSync(join(tmpdir(), 'zhaiyao-console-'));
afterAll(() => rmSync(data, { recursive: true }));

testConsole(async () => ({ data }));
