import { once } from 'node:events';
import type { Worker } from 'node:worker_threads';
import { startPglite } from './pglite.js';

export type Task = Uint8Array | 'roll back' | 'tidy' | 'close';

export interface Outcome {
  reply: Uint8Array;
  /** Whether the request is complete and left no transaction open. */
  idle: boolean;
}

const ABANDONED_QUERY_GRACE_MS = 3000;
const TIDY_INTERVAL_MS = 15_000;

async function perform(worker: Worker, task: Task, signal?: AbortSignal): Promise<Outcome> {
  worker.postMessage(task);
  const [outcome] = (await once(worker, 'message', { signal })) as [Outcome];
  return outcome;
}

/** PGlite's one session, which its clients take turns to use. */
export class Session {
  private worker: Worker | undefined;
  private lastTurn = Promise.resolve();
  private tidyTimer: NodeJS.Timeout | undefined;
  private query: AbortController | undefined;
  private closed = false;

  constructor(
    private readonly folder: string,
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

  async run(request: Uint8Array): Promise<Outcome> {
    this.tidyTimer ??= setTimeout(() => void this.tidy(), TIDY_INTERVAL_MS).unref();
    this.query = new AbortController();
    return this.perform(request, this.query.signal).finally(() => (this.query = undefined));
  }

  /** PGlite cannot cancel a query, so one that goes on when nobody wants it is ended by a restart of the database. */
  abandonQuery(): void {
    const { query } = this;
    if (query) setTimeout(() => query.abort(), ABANDONED_QUERY_GRACE_MS);
  }

  /** Ends what a client left unfinished. */
  async rollBack(): Promise<void> {
    await this.attempt('roll back');
  }

  async close(): Promise<void> {
    clearTimeout(this.tidyTimer);
    const release = await this.takeTurn();
    await this.attempt('close');
    this.closed = true;
    await this.worker?.terminate();
    this.worker = undefined;
    release();
  }

  private async tidy(): Promise<void> {
    const release = await this.takeTurn();
    await this.attempt('tidy');
    this.tidyTimer = undefined;
    release();
  }

  /** For chores that a restart of the database does just as well. */
  private async attempt(task: Task): Promise<void> {
    if (this.worker) await this.perform(task).catch(() => undefined);
  }

  private async perform(task: Task, abandoned?: AbortSignal): Promise<Outcome> {
    try {
      return await perform(await this.started(), task, abandoned);
    } catch (error) {
      const cause = abandoned?.aborted ? 'a query was cancelled' : (error as Error).message;
      this.warn(`restarting the embedded database: ${cause}`);
      await this.worker?.terminate();
      this.worker = undefined;
      throw error;
    }
  }

  private async started(): Promise<Worker> {
    if (this.closed) throw new Error('the embedded database is closed');
    return (this.worker ??= await startPglite(this.folder));
  }
}
