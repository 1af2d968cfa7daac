import { setTimeout as sleep } from 'node:timers/promises';
import type { ClientState } from './client-state.js';
import { checkRoom } from './disk.js';
import { type Outcome, PgliteThread, type Task } from './pglite.js';

const ABANDONED_QUERY_GRACE_MS = 3000;
const TIDY_INTERVAL_MS = 15_000;
const CHORE_PAUSE_MS = 1000;

export interface Client {
  isGuest: boolean;
  state: ClientState;
}

export class SettingError extends Error {}

/** PGlite's one session, which its clients take turns to use, each with its own settings. */
export class Session {
  private thread: PgliteThread | undefined;
  /** The thread that was started last, even if it has ended: its commits may still want their sync. */
  private lastThread: PgliteThread | undefined;
  /** The client whose state the session has. */
  private occupant: Client | undefined;
  private readonly guests = new Set<Client>();
  private lastTurn = Promise.resolve();
  private tidyTimer: NodeJS.Timeout | undefined;
  private query: AbortController | undefined;
  private closed = false;
  private diskIsFull = false;

  constructor(
    private readonly data: string,
    private readonly warn: (message: string) => void,
  ) {}

  async open(): Promise<void> {
    const release = await this.takeTurn();
    await this.started().finally(release);
  }

  /** Waits until the session is free, and returns the function that frees it again. */
  async takeTurn(): Promise<() => void> {
    const previous = this.lastTurn;
    let release!: () => void;
    this.lastTurn = new Promise((resolve) => (release = resolve));
    await previous;
    return release;
  }

  async run(client: Client, request: Uint8Array): Promise<Outcome> {
    this.checkDisk();
    if (client !== this.occupant) await this.admit(client);
    this.tidyTimer ??= setTimeout(() => void this.tidy(), TIDY_INTERVAL_MS).unref();
    this.query = new AbortController();
    return this.perform(request, this.query.signal).finally(() => (this.query = undefined));
  }

  /** PGlite cannot cancel a query, so one that goes on when nobody wants it is ended by a restart of the database. */
  abandonQuery(): void {
    const { query } = this;
    if (query) setTimeout(() => query.abort(), ABANDONED_QUERY_GRACE_MS);
  }

  cancelGuest(): void {
    if (this.occupant?.isGuest) this.abandonQuery();
  }

  /** Resolves once every commit so far is on the disk. It needs no turn. */
  async sync(): Promise<void> {
    await this.lastThread?.sync();
  }

  /** Ends what a client that has gone left unfinished, and drops what it made of the session. */
  async dismiss(client: Client): Promise<void> {
    if (client === this.occupant) await this.vacate();
    if (this.guests.delete(client))
      await this.attempt({ forget: client.state, last: this.guests.size === 0 });
  }

  async close(): Promise<void> {
    clearTimeout(this.tidyTimer);
    const release = await this.takeTurn();
    await this.attempt('close');
    this.closed = true;
    await this.endThread();
    release();
  }

  private async admit(client: Client): Promise<void> {
    await this.vacate();
    const { refusal } = await this.perform({ enter: client.state });
    if (refusal) throw new SettingError(refusal);
    this.occupant = client;
    if (client.isGuest) this.guests.add(client);
  }

  private async vacate(): Promise<void> {
    const { occupant } = this;
    if (occupant) occupant.state = (await this.attempt('leave'))?.state ?? occupant.state;
    this.occupant = undefined;
  }

  /** One statement at a time, so that live posts never wait for all of them together. */
  private async tidy(): Promise<void> {
    for (const chore of (await this.inOwnTurn('list chores'))?.chores ?? []) {
      await sleep(CHORE_PAUSE_MS, undefined, { ref: false });
      await this.inOwnTurn({ chore });
    }
    this.tidyTimer = undefined;
  }

  private async inOwnTurn(task: Task): Promise<Outcome | undefined> {
    const release = await this.takeTurn();
    if (this.occupant?.isGuest) await this.vacate();
    const outcome = this.diskIsFull ? undefined : await this.attempt(task);
    release();
    return outcome;
  }

  /** For chores that a restart of the database does just as well. */
  private async attempt(task: Task): Promise<Outcome | undefined> {
    return this.thread && this.perform(task).catch(() => undefined);
  }

  private async perform(task: Task, abandoned?: AbortSignal): Promise<Outcome> {
    const thread = await this.started();
    try {
      return await thread.perform(task, abandoned);
    } catch (error) {
      const cause = abandoned?.aborted ? 'a query was cancelled' : (error as Error).message;
      this.warn(`restarting the embedded database: ${cause}`);
      await this.endThread();
      throw error;
    }
  }

  /** Reads are refused too, so that every probe and client learns of a full disk before Postgres fails on it. */
  private checkDisk(): void {
    try {
      checkRoom(this.data, this.thread ? 'run' : 'start');
    } catch (error) {
      if (!this.diskIsFull) this.warn((error as Error).message);
      this.diskIsFull = true;
      throw error;
    }
    if (this.diskIsFull) this.warn('the disk has room again, and the embedded database goes on');
    this.diskIsFull = false;
  }

  private async started(): Promise<PgliteThread> {
    if (this.closed) throw new Error('the embedded database is closed');
    return (this.lastThread = this.thread ??= await PgliteThread.start(this.data));
  }

  private async endThread(): Promise<void> {
    await this.thread?.end();
    this.thread = this.occupant = undefined;
  }
}
