import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';
import { openDatabase } from '#store';
import { watchesSuite } from './watches-suite.fixture.js';

const data = await mkdtemp(join(tmpdir(), 'zhaiyao-watches-'));
afterAll(() => rm(data, { recursive: true }));

watchesSuite(() => openDatabase({ data }));
