import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Worker } from 'node:worker_threads';

export type Task = Uint8Array | 'roll back' | 'tidy' | 'close';

export interface Outcome {
  reply: Uint8Array;
  /** Whether the request is complete and left no transaction open. */
  idle: boolean;
}

// By way of the package's imports, so that tests of the sources find the built file too.
const WORKER_FILE = join(
  dirname(createRequire(import.meta.url).resolve('#store')),
  'embedded/pglite.worker.js',
);
const ABANDONED_QUERY_GRACE_MS = 3000;
const TIDY_INTERVAL_MS = 15_000;

async function startWorker(folder: string): Promise<Worker> {
  const worker = new Worker(WORKER_FILE, { workerData: folder });
  await once(worker, 'message');
  return worker;
}

async function perform(worker: Worker, task: Task, signal?: AbortSignal): Promise<Outcome> {
  worker.postMessage(task);
  const [outcome] = (await once(worker, 'message', { signal })) as [Outcome];
  return outcome;
}

/** PGlite's one session. It runs in a thread, so that a slow query neither blocks HTTP nor outlives its client. */
export class Session {
  private worker: Worker | undefined;
  private lastTurn = Promise.resolve();
  private tidyTimer: NodeJS.Timeout | undefined;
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

  /** PGlite cannot cancel a query, so one whose client has gone is ended by starting the database anew. */
  async run(request: Uint8Array, clientGone: AbortSignal): Promise<Outcome> {
    clientGone.throwIfAborted();
    const abandoned = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const startGrace = (): void => {
      timer = setTimeout(() => abandoned.abort(), ABANDONED_QUERY_GRACE_MS);
    };
    clientGone.addEventListener('abort', startGrace);
    this.tidyTimer ??= setTimeout(() => void this.tidy(), TIDY_INTERVAL_MS).unref();
    try {
      return await this.perform(request, abandoned.signal);
    } finally {
      clientGone.removeEventListener('abort', startGrace);
      clearTimeout(timer);
    }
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
      const cause = abandoned?.aborted ? 'a query outlived its client' : (error as Error).message;
      this.warn(`restarting the embedded database: ${cause}`);
      await this.worker?.terminate();
      this.worker = undefined;
      throw error;
    }
  }

  private async started(): Promise<Worker> {
    if (this.closed) throw new Error('the embedded database is closed');
    if (!this.worker && !existsSync(this.folder)) await this.create();
    return (this.worker ??= await startWorker(this.folder));
  }

  /** Builds the database under another name, so that a kill on first start leaves no half-made one. */
  private async create(): Promise<void> {
    const draft = `${this.folder}.new`;
    await rm(draft, { recursive: true, force: true });
    const worker = await startWorker(draft);
    await perform(worker, 'close').finally(() => worker.terminate());
    await rename(draft, this.folder);
  }
}
