import { describe } from 'vitest';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { required } from '../libs/bus/src/kafka/kafka.fixture.js';
import { connection } from './page/connection.fixture.js';
import { firstPosts } from './page/first-posts.fixture.js';
import { longLists } from './page/long-lists.fixture.js';
import { monitor } from './page/monitor.fixture.js';
import { searching } from './page/searching.fixture.js';
import { useSession } from './page/session.fixture.js';
import { firstUpload, troubledUploads } from './page/uploads.fixture.js';

const cluster = async () => [
  ...['--kafka-brokers', required('TEST_KAFKA_BROKERS'), '--kafka-prefix', `page${Date.now()}.`],
  ...['--database-url', await createTestDatabase()],
];

describe('the page, embedded', () =>
  useSession(
    () => [],
    [firstPosts, searching, longLists, firstUpload, troubledUploads, monitor, connection],
  ));

// The other topics depend on the browser alone.
describe('the page, in a cluster', () => useSession(cluster, [firstPosts, firstUpload]));
