import { chownSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Daemon, findProgram, isRoot, run } from '../processes.js';
import type { Certificate } from './certificate.js';

const DEBIAN_VERSIONS = '/usr/lib/postgresql';
export const NOBODY = 65534;

export interface LocalPostgres {
  server: Daemon;
  /** A superuser's. */
  url: string;
}

/** The folder of `initdb` and `postgres`, which Debian keeps off the PATH. */
export function findPostgres(): string | undefined {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS) : [];
  const debian = versions
    .sort((a, b) => Number(b) - Number(a))
    .map((version) => join(DEBIAN_VERSIONS, version, 'bin/initdb'));
  const initdb = debian.find(existsSync) ?? findProgram('initdb');
  return initdb && dirname(initdb);
}

export async function startPostgres(
  folder: string,
  port: number,
  { certFile, keyFile }: Certificate,
  password: string,
): Promise<LocalPostgres> {
  const programs = findPostgres();
  if (!programs) throw new Error('PostgreSQL is not installed: on Debian, `apt-get install postgresql`');
  const home = join(folder, 'postgres');
  // PostgreSQL refuses to run as root, and wants its key to be its own.
  const spawnOptions = { cwd: home, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  mkdirSync(home, { mode: 0o700 });
  const files = { password, 'cert.pem': readFileSync(certFile), 'key.pem': readFileSync(keyFile) };
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(home, name), content, { mode: 0o600 });
  if (isRoot) for (const name of ['.', ...Object.keys(files)]) chownSync(join(home, name), NOBODY, NOBODY);

  const initdb = '-D data -U postgres --pwfile password -A scram-sha-256 -E UTF8 --locale C --no-sync';
  run(join(programs, 'initdb'), initdb.split(' '), spawnOptions);
  const settings = {
    port,
    listen_addresses: '127.0.0.1',
    unix_socket_directories: '',
    max_connections: 200,
    ssl: 'on',
    ssl_cert_file: join(home, 'cert.pem'),
    ssl_key_file: join(home, 'key.pem'),
  };
  const server = new Daemon({
    name: 'PostgreSQL',
    command: [
      join(programs, 'postgres'),
      '-D',
      'data',
      ...Object.entries(settings).map(([key, value]) => `--${key}=${value}`),
    ],
    logFile: join(folder, 'postgres.log'),
    ready: /ready to accept connections/,
    spawnOptions,
  });
  await server.start();
  return { server, url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres` };
}
