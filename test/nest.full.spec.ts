import { execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { createTestDatabase } from '../apps/console/src/test-database.fixture.js';
import { required } from '../libs/bus/src/kafka/kafka.fixture.js';
import {
  ownEnvironment,
  postsOf,
  root,
  serverOf,
  SMALL_SERVER,
  temporaryFolder,
  until,
} from './zhaiyao.fixture.js';

const APPS = ['ingest', 'segmenter', 'selector', 'summarizer', 'monitor', 'console'];
const NEST = join(root, 'node_modules/@nestjs/cli/bin/nest.js');
let cwd;

beforeAll(async () => {
  // A copy, since other tests are running from the checkout's build.
  cwd = await temporaryFolder();
  const sources = [
    'apps',
    'libs',
    'scripts',
    'nest-cli.json',
    'package.json',
    'tsconfig.json',
    'tsconfig.build.json',
  ];
  for (const name of sources) await cp(join(root, name), join(cwd, name), { recursive: true });
  for (const name of ['node_modules', 'models']) await symlink(join(root, name), join(cwd, name));
  await promisify(execFile)(process.execPath, [NEST, 'build', 'ingest'], { cwd });
});

it('`nest build` makes the entry of an app, the page and the kernels from nothing', () => {
  const outputs = ['apps/ingest/src/main.js', 'apps/console/page/main.js', 'libs/tensor/kernels.wasm'];
  expect(outputs.filter((file) => !existsSync(join(cwd, 'dist', file)))).toEqual([]);
});

it('`nest start` runs each app as a process of a cluster', async () => {
  const env = {
    ...ownEnvironment,
    DATABASE_URL: await createTestDatabase(),
    KAFKA_BROKERS: required('TEST_KAFKA_BROKERS'),
    KAFKA_PREFIX: `nest-${randomUUID().slice(0, 8)}.`,
    KAFKA_PARTITIONS: '1',
  };
  const servers = await Promise.all(
    APPS.map((app) => {
      const child = spawn(process.execPath, [NEST, 'start', app, '--no-shell', '--', ...SMALL_SERVER], {
        cwd,
        env,
      });
      onTestFinished(() => void child.kill());
      return serverOf(child);
    }),
  );
  const [ingest, segmenter, , , , page] = servers;

  expect((await segmenter.post('/v1/posts', postsOf('nest', 3))).status).toBe(404);
  expect((await ingest.post('/v1/posts', postsOf('nest', 3))).status).toBe(202);
  await until(async () => expect((await page.get('/v1/summaries')).items).toHaveLength(3));
  for (const server of servers) expect(await server.get('/v1/status')).toMatchObject({ stored: 3, dead: 0 });
  expect(await Promise.all(servers.map((server) => server.stop()))).toEqual(APPS.map(() => 0));
}, 240_000);
