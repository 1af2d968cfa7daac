import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { testUpgrade } from '../libs/store/src/migrations/upgrade-suite.fixture.js';

testUpgrade(createTestDatabase);
