import { chownSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Daemon, findProgram, freePorts, isRoot } from '../processes.js';
import { NOBODY } from './postgres.js';

/** Debian keeps it off an ordinary user's PATH. */
export function findPgBouncer(): string | undefined {
  return findProgram('pgbouncer') ?? ['/usr/sbin/pgbouncer'].find(existsSync);
}

/** PgBouncer with its default settings, in front of the server of this address, and the same address through it. */
export async function startPgBouncer(
  folder: string,
  serverUrl: string,
  mode: 'session' | 'transaction' | 'statement',
): Promise<{ pooler: Daemon; url: string }> {
  const program = findPgBouncer();
  if (!program) throw new Error('PgBouncer is not installed: on Debian, `apt-get install pgbouncer`');
  const url = new URL(serverUrl);
  const [port] = await freePorts(1);
  const config = [
    '[databases]',
    `* = host=${url.hostname} port=${url.port}`,
    '[pgbouncer]',
    'listen_addr = 127.0.0.1',
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = scram-sha-256',
    'auth_file = users.txt',
    `pool_mode = ${mode}`,
  ];
  writeFileSync(join(folder, 'pgbouncer.ini'), `${config.join('\n')}\n`);
  writeFileSync(join(folder, 'users.txt'), `"${url.username}" "${url.password}"\n`);
  // It refuses to run as root.
  if (isRoot) chownSync(folder, NOBODY, NOBODY);
  const pooler = new Daemon({
    name: 'PgBouncer',
    command: [program, 'pgbouncer.ini'],
    logFile: join(folder, 'pgbouncer.log'),
    ready: /process up/,
    spawnOptions: { cwd: folder, ...(isRoot && { uid: NOBODY, gid: NOBODY }) },
  });
  await pooler.start();
  url.port = String(port);
  return { pooler, url: url.href };
}
