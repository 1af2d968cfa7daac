import type { Socket } from 'node:net';

const ENCRYPTION_REQUESTS = [80877103, 80877104];
const CANCEL_REQUEST = 80877102;
const TERMINATE = 'X';
/** Query, Sync, Flush and FunctionCall: the messages after which a client waits for an answer. */
const ENDS_OF_REQUEST = 'QSHF';
/** Query and Execute may start a COPY. After Sync, it disarms Postgres's idle timers, which would end the session of all. */
const BEFORE_COPY_FAIL = 'QES';
const COPY_MESSAGES = 'dcf';
/** A start-up message's parameters that are not settings, and the encoding: PGlite cannot convert from UTF-8. */
const NO_SETTING = /^(user|database|options|replication|_pq_\..*|client_encoding)$/i;

function message(type: string, body: string): Buffer {
  const bytes = Buffer.from(`${type}    ${body}\0`);
  bytes.writeUInt32BE(bytes.length - 1, 1);
  return bytes;
}

/** PGlite cannot wait for a COPY's rows, and ends when they are missing. Outside a COPY, Postgres ignores this. */
const COPY_FAIL = message(
  'f',
  'the embedded database takes rows by INSERT only, as pg_dump --inserts writes them',
);

/** An ErrorResponse that ends the connection. */
export const fatalResponse = (sqlState: string, text: string): Buffer =>
  message('E', `SFATAL\0VFATAL\0C${sqlState}\0M${text}\0`);

/** The settings of a start-up message, with those of its `options` (PGOPTIONS) first. PGlite ignores them all. */
export function settingsOf(startup: Buffer): [string, string][] {
  const pairs = [...startup.toString('utf8', 8).matchAll(/([^\0]+)\0([^\0]*)\0/g)];
  const options = pairs.find(([, name]) => name === 'options')?.[2] ?? '';
  const fromOptions = [...options.matchAll(/(?:-c\s*|--)([^\s=]+)=((?:\\.|\S)*)/g)].map(
    ([, name, value]): [string, string] => [name.replaceAll('-', '_'), value.replace(/\\(.)/g, '$1')],
  );
  const direct = pairs.map(([, name, value]): [string, string] => [name, value]);
  return [...fromOptions, ...direct].filter(([name]) => !NO_SETTING.test(name));
}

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

/** A client's start-up message, and then each run of messages after which it waits for an answer. */
export async function* requestsOf(socket: Socket, cancel: () => void): AsyncGenerator<Buffer> {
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
  for (let next; (next = await messages.next(1));) {
    const type = String.fromCharCode(next[0]);
    if (type === TERMINATE) return;
    if (!COPY_MESSAGES.includes(type)) request.push(next);
    if (BEFORE_COPY_FAIL.includes(type)) request.push(COPY_FAIL);
    if (ENDS_OF_REQUEST.includes(type)) yield Buffer.concat(request.splice(0));
  }
}
