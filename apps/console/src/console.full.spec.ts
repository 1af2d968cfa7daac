import { testConsole } from './console-suite.fixture.js';
import { createTestDatabase } from './test-database.fixture.js';

testConsole(async () => ({ data: 'unused', databaseUrl: await createTestDatabase() }));
