import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { beforeAll, expect, it, vi } from 'vitest';
import { serverEndpoint } from '../libs/store/src/endpoint.js';
import { condaEnvironment } from '../tools/full-tests/prerequisites.js';
import { root, temporaryFolder } from './zhaiyao.fixture.js';

const PASSWORD = 'p@ss/w#rd?:%';
let folder, compose;

const config = (...files) =>
  spawnSync(compose, [...files.flatMap((file) => ['-f', file]), 'config', '--format', 'json'], {
    cwd: folder,
    env: { PATH: process.env.PATH },
    encoding: 'utf8',
  });
const servicesOf = (...files) => JSON.parse(config(...files).stdout).services;
const published = (services) => Object.keys(services).filter((name) => services[name].ports);

beforeAll(async () => {
  compose = join(condaEnvironment('compose', ['docker-compose'], 'bin/docker-compose'), 'bin/docker-compose');
  folder = await temporaryFolder();
  for (const file of ['docker-compose.yml', 'docker-compose.ports.yml', 'scripts/write-env.sh'])
    cpSync(join(root, file), join(folder, file));
});

it('refuses to start without secrets, and names a command that adds those that are missing', () => {
  const { status, stderr } = config();
  expect(status).not.toBe(0);
  const file = join(folder, '.env');
  writeFileSync(file, `ZHAIYAO_TOKEN=\nZHAIYAO_KEEP=90d\nPOSTGRES_PASSWORD='${PASSWORD}'`);
  const writeEnv = () =>
    execFileSync('sh', [/run sh (\S+)/.exec(stderr)[1]], { cwd: folder, encoding: 'utf8' });
  expect(writeEnv()).toBe('Wrote ZHAIYAO_TOKEN to .env\nWrote ZHAIYAO_READ_TOKEN to .env\n');
  expect(writeEnv()).toBe('');
  expect(statSync(file).mode & 0o777).toBe(0o600);

  const { ingest, postgres } = servicesOf();
  const secret = expect.stringMatching(/^[\da-f]{48}$/);
  expect(ingest.environment).toMatchObject({
    ZHAIYAO_TOKEN: secret,
    ZHAIYAO_READ_TOKEN: secret,
    ZHAIYAO_KEEP: '90d',
  });
  vi.stubEnv('PGPASSWORD', ingest.environment.PGPASSWORD);
  const client = new pg.Client(serverEndpoint(ingest.environment.DATABASE_URL).config);
  expect([client.host, client.password, postgres.environment.POSTGRES_PASSWORD]).toEqual([
    'postgres',
    PASSWORD,
    PASSWORD,
  ]);
});

it('publishes PostgreSQL and Kafka only when asked to', () => {
  expect(published(servicesOf())).toEqual(['console', 'ingest']);
  expect(published(servicesOf('docker-compose.yml', 'docker-compose.ports.yml'))).toEqual([
    'console',
    'ingest',
    'kafka',
    'postgres',
  ]);
});

it.each(['.gitignore', '.dockerignore'])('keeps .env out by %s', (file) => {
  expect(readFileSync(join(root, file), 'utf8')).toMatch(/^(\*\*\/)?\.env\*?$/m);
});
