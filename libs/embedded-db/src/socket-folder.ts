import { once } from 'node:events';
import { chmod, mkdir, mkdtemp, rm, symlink } from 'node:fs/promises';
import { connect } from 'node:net';
import { join } from 'node:path';

/** The name that psql and pg look for in the folder given as their host. */
const SOCKET_NAME = '.s.PGSQL.5432';
/** The limit of macOS; that of Linux is 107. */
const MAX_SOCKET_PATH_BYTES = 103;

export interface SocketFolder {
  path: string;
  socket: string;
  close(): Promise<void>;
}

/** The data folder's `socket` folder, by way of a short link where its own path is too long for a socket. */
export async function openSocketFolder(data: string): Promise<SocketFolder> {
  const path = join(data, 'socket');
  await mkdir(path, { recursive: true });
  // PGlite has no passwords, so this is all that keeps other users out.
  await chmod(path, 0o700);
  const socket = join(path, SOCKET_NAME);
  if (Buffer.byteLength(socket) <= MAX_SOCKET_PATH_BYTES)
    return { path, socket, close: () => Promise.resolve() };

  // TMPDIR may be as long as the data folder's path.
  const holder = await mkdtemp('/tmp/zhaiyao-');
  const link = join(holder, 'socket');
  await symlink(path, link);
  return {
    path: link,
    socket: join(link, SOCKET_NAME),
    close: () => rm(holder, { recursive: true, force: true }),
  };
}

export async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, 'connect');
    return true;
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED'].includes((error as NodeJS.ErrnoException).code ?? '')) return false;
    throw error;
  } finally {
    socket.destroy();
  }
}
