import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import type { PoolConfig } from 'pg';
import { lock } from 'proper-lockfile';
import { type ClientRules, serveClient, SERVER_NAME } from './client-connection.js';
import { checkFolder } from './disk.js';
import { Session } from './session.js';
import { isListening, openSocketFolder, type SocketFolder } from './socket-folder.js';
import { syncPath } from './sync.js';

const BRIEF_LOCK = { stale: 5000, retries: { retries: 60, factor: 1, minTimeout: 200 } };
const RULES: ClientRules = { idleLimitMs: 10_000, syncEveryCommit: false };
const AS_SERVER = { application_name: SERVER_NAME, options: '-c default_transaction_read_only=off' };

export class FolderInUseError extends Error {}

/** How `pg` reaches a database, and what to release when done with it. */
export interface Endpoint {
  config: PoolConfig;
  /** Resolves once every commit so far is on the disk. Absent where a commit itself waits for that. */
  sync?: () => Promise<void>;
  close(): Promise<void>;
}

interface Host extends Endpoint {
  /** For a reader. Its `close` waits for the other readers that have come in meanwhile. */
  guestEndpoint: Endpoint;
}

function endpointAt(sockets: SocketFolder, close: () => Promise<void>): Endpoint {
  // PGlite is one session, so a larger pool would only queue elsewhere.
  const config = {
    host: sockets.path,
    port: 5432,
    user: 'postgres',
    database: 'postgres',
    ssl: false,
    max: 1,
  };
  return { config: { ...config, idleTimeoutMillis: 0 }, close };
}

async function createFolder(folder: string): Promise<void> {
  const first = await mkdir(folder, { recursive: true, mode: 0o700 });
  for (let made = folder; first && made.length >= first.length; made = dirname(made))
    await syncPath(dirname(made));
}

/**
 * Runs PGlite on a data folder, behind a Unix socket. The socket is also the folder's lock: unlike a lock file,
 * it answers while its owner is busy or suspended, and stops answering the moment that its owner is killed.
 */
export async function hostEmbedded(
  data: string,
  warn: (message: string) => void,
  rules: Partial<ClientRules> = {},
): Promise<Host> {
  const folder = resolve(data);
  checkFolder(folder);
  await createFolder(folder);
  const sockets = await openSocketFolder(folder);
  const session = new Session(folder, warn);
  const clients = new Set<Socket>();
  const server = createServer((socket) => {
    clients.add(socket.once('close', () => clients.delete(socket)));
    void serveClient(socket, session, { ...RULES, ...rules });
  });
  const close = async (): Promise<void> => {
    for (const client of clients) client.destroy();
    await session.close();
    if (server.listening) await once(server.close(), 'close');
    await sockets.close();
  };

  try {
    // Two processes must not both find the socket dead and replace it.
    const unlock = await lock(join(folder, 'socket'), BRIEF_LOCK);
    try {
      if (await isListening(sockets.socket)) {
        throw new FolderInUseError(
          `the data folder ${folder} is in use by another zhaiyao process; stop it, or name another folder with --data`,
        );
      }
      await rm(sockets.socket, { force: true });
      await once(server.listen(sockets.socket), 'listening');
    } finally {
      await unlock();
    }
    await session.open();
  } catch (error) {
    await close();
    throw error;
  }
  const guestEndpoint = endpointAt(sockets, async () => {
    for (const client of clients) await new Promise((resolve) => client.once('close', resolve));
    await close();
  });
  return {
    config: { ...guestEndpoint.config, ...AS_SERVER },
    sync: () => session.sync(),
    close,
    guestEndpoint,
  };
}

/** Reaches an existing embedded database: through the process that holds it or, if none does, by opening it. */
export async function reachEmbedded(data: string): Promise<Endpoint> {
  const folder = resolve(data);
  if (!existsSync(join(folder, 'postgres'))) {
    throw new Error(
      `there is no database in ${folder}; name the server's folder with --data, or set DATABASE_URL`,
    );
  }
  try {
    return (await hostEmbedded(folder, console.error)).guestEndpoint;
  } catch (error) {
    if (!(error instanceof FolderInUseError)) throw error;
    const sockets = await openSocketFolder(folder);
    return endpointAt(sockets, () => sockets.close());
  }
}
