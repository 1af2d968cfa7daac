import type { Socket } from 'node:net';
import { DiskFullError } from './disk.js';
import { fatalResponse, requestsOf, settingsOf } from './protocol.js';
import { type Client, type Session, SettingError } from './session.js';

/** The `application_name` of the server's own connection. Any other is a guest's. */
export const SERVER_NAME = 'zhaiyao serve';

export interface ClientRules {
  /** How long a guest may hold up all others with a transaction in which it does nothing. */
  idleLimitMs: number;
  /** Whether the server too is answered only once its commit is on the disk. Otherwise it asks for a sync. */
  syncEveryCommit: boolean;
}

function clientOf(startup: Buffer): Client {
  const settings = settingsOf(startup);
  const isGuest = new Map(settings).get('application_name') !== SERVER_NAME;
  return { isGuest, state: { settings, statements: [] } };
}

function sqlStateOf(error: Error): string {
  if (error instanceof SettingError) return '22023';
  return error instanceof DiskFullError ? '53100' : '57P02';
}

/**
 * Gives a client the one session for a whole request or transaction at a time. pglite-socket takes turns by
 * message instead, so another client's query can come between a Parse and its Bind.
 */
export async function serveClient(socket: Socket, session: Session, rules: ClientRules): Promise<void> {
  let client: Client | undefined;
  let release: (() => void) | undefined;
  socket.on('error', () => undefined).once('close', () => release && session.abandonQuery());
  socket.once('timeout', () => {
    const reason = `the transaction was idle for ${rules.idleLimitMs / 1000} s, and is rolled back: the embedded database serves one client at a time`;
    socket.write(fatalResponse('25P03', reason));
    socket.destroy();
  });
  try {
    for await (const request of requestsOf(socket, () => session.cancelGuest())) {
      socket.setTimeout(0);
      client ??= clientOf(request);
      release ??= await session.takeTurn();
      if (socket.destroyed) break;
      try {
        const { reply, idle } = await session.run(client, request);
        // Nor may a guest see a row that a power cut could take back: it may be keeping a copy.
        if (client.isGuest || rules.syncEveryCommit) await session.sync();
        socket.write(reply);
        if (idle) {
          release();
          release = undefined;
        } else if (client.isGuest) socket.setTimeout(rules.idleLimitMs);
      } catch (error) {
        socket.write(fatalResponse(sqlStateOf(error as Error), (error as Error).message));
        throw error;
      }
    }
  } catch {
    // The client has gone, or has been told why it must.
  } finally {
    socket.destroy();
    if (client) {
      release ??= await session.takeTurn();
      await session.dismiss(client).finally(release);
    }
  }
}
