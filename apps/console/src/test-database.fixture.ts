import { randomUUID } from 'node:crypto';
import pg from 'pg';
import { required } from '../../../libs/bus/src/kafka/kafka.fixture.js';

/** The address of a new, empty database on the test server. */
export async function createTestDatabase() {
  const name = `console_${randomUUID().slice(0, 8)}`;
  const server = new pg.Pool({ connectionString: required('TEST_DATABASE_URL') });
  await server.query(`create database ${name}`);
  await server.end();
  return new URL(name, required('TEST_DATABASE_URL')).href;
}
