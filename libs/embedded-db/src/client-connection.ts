import type { Socket } from 'node:net';
import { DiskFullError } from './disk.js';
import type { Session } from './session.js';

const ENCRYPTION_REQUESTS = [80877103, 80877104];
const CANCEL_REQUEST = 80877102;
const TERMINATE = 'X';
/** Query, Sync and Flush: the messages after which a client waits for an answer. */
const ENDS_OF_REQUEST = 'QSH';

/** Cuts a stream into messages of the Postgres protocol, each of which states its own length. */
class MessageReader {
  private readonly chunks: AsyncIterator<Buffer, undefined>;
  private unread: Buffer = Buffer.alloc(0);

  constructor(socket: Socket) {
    this.chunks = socket[Symbol.asyncIterator]() as AsyncIterator<Buffer, undefined>;
  }

  /** The length follows a type byte, except at start-up. Undefined once the client has gone. */
  async next(lengthAt: 0 | 1): Promise<Buffer | undefined> {
    if (!(await this.fill(lengthAt + 4))) return undefined;
    const end = lengthAt + this.unread.readUInt32BE(lengthAt);
    if (end < lengthAt + 4 || !(await this.fill(end))) return undefined;
    const message = this.unread.subarray(0, end);
    this.unread = this.unread.subarray(end);
    return message;
  }

  private async fill(bytes: number): Promise<boolean> {
    const parts = [this.unread];
    for (let held = this.unread.length; held < bytes;) {
      const { value } = await this.chunks.next();
      if (!value) return false;
      parts.push(value);
      held += value.length;
    }
    if (parts.length > 1) this.unread = Buffer.concat(parts);
    return true;
  }
}

async function* requestsOf(socket: Socket, cancel: () => void): AsyncGenerator<Buffer> {
  const messages = new MessageReader(socket);
  let startup = await messages.next(0);
  while (startup && ENCRYPTION_REQUESTS.includes(startup.readInt32BE(4))) {
    socket.write('N');
    startup = await messages.next(0);
  }
  if (!startup) return;
  if (startup.readInt32BE(4) === CANCEL_REQUEST) return cancel();
  yield startup;

  const request: Buffer[] = [];
  for (let message; (message = await messages.next(1));) {
    const type = String.fromCharCode(message[0]);
    if (type === TERMINATE) return;
    request.push(message);
    if (ENDS_OF_REQUEST.includes(type)) yield Buffer.concat(request.splice(0));
  }
}

/** An ErrorResponse that ends the connection, with the SQLSTATE of a full disk or of a crash. */
function fatalResponse(error: Error): Buffer {
  const code = error instanceof DiskFullError ? '53100' : '57P02';
  const response = Buffer.from(`E    SFATAL\0VFATAL\0C${code}\0M${error.message}\0\0`);
  response.writeUInt32BE(response.length - 1, 1);
  return response;
}

/**
 * Gives a client the one session for a whole request or transaction at a time. pglite-socket takes turns by
 * message instead, so another client's query can come between a Parse and its Bind.
 */
export async function serveClient(socket: Socket, session: Session): Promise<void> {
  let release: (() => void) | undefined;
  socket.on('error', () => undefined).once('close', () => release && session.abandonQuery());
  try {
    for await (const request of requestsOf(socket, () => session.abandonQuery())) {
      release ??= await session.takeTurn();
      if (socket.destroyed) break;
      const { reply, idle } = await session.run(request).catch((error: Error) => {
        socket.write(fatalResponse(error));
        throw error;
      });
      socket.write(reply);
      if (idle) {
        release();
        release = undefined;
      }
    }
  } catch {
    // The client has gone, or has been told why it must.
  } finally {
    socket.destroy();
    if (release) await session.rollBack().finally(release);
  }
}
