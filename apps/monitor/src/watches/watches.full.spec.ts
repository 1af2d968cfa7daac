import { openDatabase } from '#store';
import { createTestDatabase } from '../../../console/src/test-database.fixture.js';
import { watchesSuite } from './watches-suite.fixture.js';

watchesSuite(async () => openDatabase({ databaseUrl: await createTestDatabase() }));
