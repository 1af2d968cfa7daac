import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import type { ClientState } from './client-state.js';
import { checkRoom, DiskFullError } from './disk.js';
import { GroupSync, syncPath, syncTree } from './sync.js';

const DRAFT_PREFIX = 'postgres-draft-';
/** As Postgres says it, and as PGlite's file system does. */
const NO_SPACE = /No space left on device|errno: 51\b/i;

export type Task =
  | Uint8Array
  | { enter: ClientState }
  | 'leave'
  | { forget: ClientState; last: boolean }
  | 'list chores'
  | { chore: string }
  | 'close';

/** Each task has its own part of this. */
export interface Outcome {
  reply: Uint8Array;
  /** Whether the request is complete and left no transaction open. */
  idle: boolean;
  /** What a client that leaves takes with it. */
  state: ClientState;
  /** Why a client's settings cannot be entered. */
  refusal?: string;
  /** The statements that keep the database tidy. */
  chores: string[];
}

/** A thread's answer to a task, or its last words. */
export type Report = { outcome: Partial<Outcome>; unsynced?: string } | { fatal: string };

/** Builds the database under another name, so that a kill on first start leaves no half-made one. */
async function createDatabase(data: string, folder: string): Promise<void> {
  for (const name of (await readdir(data)).filter((name) => name.startsWith(DRAFT_PREFIX))) {
    // The child of a killed process may still be writing there.
    await rm(join(data, name), { recursive: true, force: true }).catch(() => undefined);
  }
  checkRoom(data, 'be created');
  const draft = await mkdtemp(join(data, DRAFT_PREFIX));
  // initdb takes 700 MB, which only the end of a process gives back. Optimizing its code would double its time.
  const args = ['--liftoff-only', join(import.meta.dirname, 'create.main.js'), draft];
  await promisify(execFile)(process.execPath, args).catch((error: Error) => {
    throw NO_SPACE.test(error.message) ? new DiskFullError(data, 'no space left for a new database') : error;
  });
  await syncTree(draft);
  await rename(draft, folder);
  await syncPath(data);
}

/** PGlite in a thread, so that a slow query does not block HTTP, and can be ended. */
export class PgliteThread {
  /** A timer of Postgres can end it between tasks, when nobody waits for a report. */
  private failure: Error | undefined;
  private readonly commits = new GroupSync();

  private constructor(
    private readonly data: string,
    private readonly worker: Worker,
  ) {
    worker.on('error', (error) => (this.failure = error));
    worker.on('message', (report: Report) => {
      if ('fatal' in report) this.fail(report.fatal);
      else if (report.unsynced) this.commits.written(report.unsynced);
    });
  }

  static async start(data: string): Promise<PgliteThread> {
    const folder = join(data, 'postgres');
    if (!existsSync(folder)) await createDatabase(data, folder);
    checkRoom(data, 'start');
    const thread = new PgliteThread(
      data,
      new Worker(join(import.meta.dirname, 'pglite.worker.js'), { workerData: folder }),
    );
    await thread.nextOutcome();
    return thread;
  }

  perform(task: Task, signal?: AbortSignal): Promise<Outcome> {
    if (this.failure) return Promise.reject(this.failure);
    this.worker.postMessage(task);
    return this.nextOutcome(signal);
  }

  /** As in Postgres, a failed sync calls for a recovery. */
  sync(): Promise<void> {
    return this.commits.synced().catch((error: Error) => Promise.reject(this.fail(error.message)));
  }

  async end(): Promise<void> {
    await this.worker.terminate();
  }

  private fail(cause: string): Error {
    return (this.failure = NO_SPACE.test(cause)
      ? new DiskFullError(this.data, cause)
      : new Error(`the database in ${this.data} stopped: ${cause}`));
  }

  private async nextOutcome(signal?: AbortSignal): Promise<Outcome> {
    const [report] = (await once(this.worker, 'message', { signal })) as [Report];
    if ('fatal' in report) throw this.failure!;
    return report.outcome as Outcome;
  }
}
