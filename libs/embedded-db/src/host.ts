import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join, resolve } from 'node:path';
import type { PoolConfig } from 'pg';
import { lock } from 'proper-lockfile';
import { serveClient } from './client-connection.js';
import { checkFolder } from './disk.js';
import { Session } from './session.js';
import { isListening, openSocketFolder, type SocketFolder } from './socket-folder.js';

const BRIEF_LOCK = { stale: 5000, retries: { retries: 60, factor: 1, minTimeout: 200 } };

export class FolderInUseError extends Error {}

/** How `pg` reaches a database, and what to release when done with it. */
export interface Endpoint {
  config: PoolConfig;
  close(): Promise<void>;
}

interface Host extends Endpoint {
  clientsGone(): Promise<void>;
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

/**
 * Runs PGlite on a data folder, behind a Unix socket. The socket is also the folder's lock: unlike a lock file,
 * it answers while its owner is busy or suspended, and stops answering the moment that its owner is killed.
 */
export async function hostEmbedded(data: string, warn: (message: string) => void): Promise<Host> {
  const folder = resolve(data);
  checkFolder(folder);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const sockets = await openSocketFolder(folder);
  const session = new Session(folder, warn);
  const clients = new Set<Socket>();
  const server = createServer((socket) => {
    clients.add(socket.once('close', () => clients.delete(socket)));
    void serveClient(socket, session);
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
  const clientsGone = async (): Promise<void> => {
    for (const client of clients) await new Promise((resolve) => client.once('close', resolve));
  };
  return { ...endpointAt(sockets, close), clientsGone };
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
    const host = await hostEmbedded(folder, console.error);
    // Another reader may have come in through this one.
    return { config: host.config, close: () => host.clientsGone().then(() => host.close()) };
  } catch (error) {
    if (!(error instanceof FolderInUseError)) throw error;
    const sockets = await openSocketFolder(folder);
    return endpointAt(sockets, () => sockets.close());
  }
}
