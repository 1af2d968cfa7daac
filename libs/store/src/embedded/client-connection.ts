import type { Socket } from 'node:net';
import type { Session } from './session.js';

const ENCRYPTION_REQUESTS = [80877103, 80877104];
const CANCEL_REQUEST = 80877102;
const TERMINATE = 'X';
/** Query, Sync and Flush: the messages after which a client waits for an answer. */
const ENDS_OF_REQUEST = 'QSH';

/** The next `length` bytes of a socket, or undefined once it has closed. */
async function read(socket: Socket, length: number): Promise<Buffer | undefined> {
  if (length === 0) return Buffer.alloc(0);
  while (!socket.destroyed) {
    const bytes = socket.read(length) as Buffer | null;
    if (bytes) return bytes.length === length ? bytes : undefined;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        socket.off('readable', wake).off('close', wake);
        resolve();
      };
      socket.on('readable', wake).on('close', wake);
    });
  }
  return undefined;
}

/** A message of the Postgres protocol, whose header ends with a length that counts itself. */
async function readMessage(socket: Socket, headerBytes: number): Promise<Buffer | undefined> {
  const header = await read(socket, headerBytes);
  const body = header && (await read(socket, header.readInt32BE(headerBytes - 4) - 4));
  return body && Buffer.concat([header, body]);
}

async function* requestsOf(socket: Socket): AsyncGenerator<Buffer> {
  let startup = await readMessage(socket, 4);
  while (startup && ENCRYPTION_REQUESTS.includes(startup.readInt32BE(4))) {
    socket.write('N');
    startup = await readMessage(socket, 4);
  }
  if (!startup || startup.readInt32BE(4) === CANCEL_REQUEST) return;
  yield startup;

  const request: Buffer[] = [];
  for (let message; (message = await readMessage(socket, 5));) {
    const type = String.fromCharCode(message[0]);
    if (type === TERMINATE) return;
    request.push(message);
    if (ENDS_OF_REQUEST.includes(type)) yield Buffer.concat(request.splice(0));
  }
}

/**
 * Gives a client the one session for a whole request or transaction at a time. pglite-socket takes turns by
 * message instead, so another client's query can come between a Parse and its Bind.
 */
export async function serveClient(socket: Socket, session: Session): Promise<void> {
  const gone = new AbortController();
  socket.on('error', () => undefined).once('close', () => gone.abort());
  let release: (() => void) | undefined;
  try {
    for await (const request of requestsOf(socket)) {
      release ??= await session.takeTurn();
      const { reply, idle } = await session.run(request, gone.signal);
      socket.write(reply);
      if (idle) {
        release();
        release = undefined;
      }
    }
  } catch {
    // The session has reported its failure. The client learns of it from the closed connection.
  } finally {
    socket.destroy();
    if (release) await session.rollBack().finally(release);
  }
}
