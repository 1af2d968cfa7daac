import { createTestDatabase } from '../../console/src/test-database.fixture.js';
import { testMonitor } from './monitor-suite.fixture.js';

testMonitor(async () => ({ data: 'unused', databaseUrl: await createTestDatabase() }));
