import { expect, it } from 'vitest';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { required } from '../libs/bus/src/kafka/kafka.fixture.js';
import { postsOf, SMALL_SERVER, startServer, zhaiyao } from './zhaiyao.fixture.js';

const DATABASE_URL = await createTestDatabase();
const env = {
  DATABASE_URL,
  KAFKA_BROKERS: required('TEST_KAFKA_SASL_BROKERS'),
  KAFKA_PREFIX: `${new URL(DATABASE_URL).pathname.slice(1)}.`,
  KAFKA_PARTITIONS: '1',
  KAFKA_TLS_CA: required('TEST_TLS_CERT'),
  KAFKA_SASL_MECHANISM: 'plain',
  KAFKA_SASL_USERNAME: required('TEST_KAFKA_SASL_USERNAME'),
  KAFKA_SASL_PASSWORD: required('TEST_KAFKA_SASL_PASSWORD'),
  ZHAIYAO_TOKEN: 'SECRET-writes',
  ZHAIYAO_READ_TOKEN: 'SECRET-reads',
  ZHAIYAO_LOG_LEVEL: 'debug',
  ZHAIYAO_DEBUG: '1',
};
const SECRETS = new RegExp(`(?<!_)SECRET|${env.KAFKA_SASL_PASSWORD}|${new URL(DATABASE_URL).password}`);
const wrongPassword = DATABASE_URL.replace(/:\w+@/, ':SECRET@SECRET/SECRET@');
const serve = ['serve', 'ingest', ...SMALL_SERVER];

it.each([
  [['serve', '--help'], {}, 'ZHAIYAO_READ_TOKEN'],
  [['serve'], { DATABASE_URL: 'mysql://me:SECRET@db', ZHAIYAO_TOKEN: 'SECRET 1' }, 'bad settings'],
  [serve, { DATABASE_URL: wrongPassword }, 'password authentication failed'],
  [serve, { KAFKA_SASL_PASSWORD: 'SECRET' }, 'cannot use Kafka'],
  [['status', '--tokn=SECRET'], {}, "unknown option '--tokn"],
  [['status'], { ZHAIYAO_TOKEN: 'SECRET\nSECRET' }, 'no spaces'],
  [['status', '--url', 'http://me:SECRET@127.0.0.1'], {}, 'give the token with --token'],
])('shows no secret for %j with %j', async (args, changed, expected) => {
  const { stdout, stderr } = await zhaiyao(args, { ...env, ...changed });
  expect(stdout + stderr).toContain(expected);
  expect(stdout + stderr).not.toMatch(SECRETS);
});

it('shows none while it runs, and lets the read token change nothing on any route', async () => {
  const server = await startServer(['ingest'], env);
  const bearer = (token) => ({ authorization: `Bearer ${token}` });
  const asReader = (route, method = 'GET') =>
    fetch(server.url + route, { method, headers: bearer(env.ZHAIYAO_READ_TOKEN) });
  expect((await server.post('/v1/posts', postsOf('a', 1), bearer(env.ZHAIYAO_TOKEN))).status).toBe(202);
  for (const route of ['/v1/status', '/metrics', '/readyz', '/docs/openapi.json']) {
    const response = await asReader(route);
    expect([response.status, await response.text()]).toEqual([200, expect.not.stringMatching(SECRETS)]);
  }
  const { paths } = await (await asReader('/docs/openapi.json')).json();
  const writes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).flatMap((method) => (method === 'get' ? [] : [[path, method.toUpperCase()]])),
  );
  expect(writes).toContainEqual(['/v1/replays', 'POST']);
  for (const [path, method] of writes) expect((await asReader(path, method)).status, path).toBe(403);
  await server.stop();
  expect(server.log()).not.toMatch(SECRETS);
});
