import { setTimeout as sleep } from 'node:timers/promises';
import type { PoolSettings, WorkerLoss } from './types.js';
import { WorkerProcess } from './worker-process.js';

const RESTART_PAUSE_MS = 2000;
/** Only the first start may have a model to download, and so it alone has no deadline. */
const RESTART_DEADLINE_SECONDS = 600;

export interface WorkerSetOptions extends Pick<PoolSettings, 'onWarning' | 'onWorkerLost'> {
  predictorModule: string;
  settings: unknown;
  /** The free workers have changed. */
  onChange(): void;
  /** No worker is left, and a new one cannot start. */
  onFailure(error: Error): void;
}

/** Keeps a number of worker processes running, and starts a new one for each that ends. */
export class WorkerSet<Info> {
  readonly idle: WorkerProcess[] = [];
  failure: Error | undefined;
  private readonly all = new Set<WorkerProcess>();
  private readonly ready = new Set<WorkerProcess>();
  private readonly closing = new AbortController();

  constructor(private readonly options: WorkerSetOptions) {}

  get running(): number {
    return this.ready.size;
  }

  get pids(): number[] {
    return [...this.all].flatMap(({ pid }) => pid ?? []);
  }

  /** Adds a worker. Throws, with the worker's own message, when its predictor cannot be opened. */
  async add(deadlineSeconds = Infinity): Promise<Info> {
    const { predictorModule, settings } = this.options;
    const worker = new WorkerProcess();
    this.all.add(worker);
    const reply = await worker.ask<Info>({ open: { predictorModule, settings } }, deadlineSeconds);
    if ('fault' in reply) {
      await worker.close();
      this.all.delete(worker);
      throw new Error(reply.message);
    }
    this.ready.add(worker);
    this.failure = undefined;
    void worker.ended.then((loss) => this.replace(worker, loss));
    this.release(worker);
    return reply.value;
  }

  release(worker: WorkerProcess): void {
    if (worker.alive) this.idle.push(worker);
    this.options.onChange();
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all([...this.all].map((worker) => worker.close()));
  }

  private async replace(dead: WorkerProcess, loss?: WorkerLoss): Promise<void> {
    this.all.delete(dead);
    this.ready.delete(dead);
    if (this.idle.includes(dead)) this.idle.splice(this.idle.indexOf(dead), 1);
    this.options.onChange();
    const { signal } = this.closing;
    if (loss && !signal.aborted) {
      this.options.onWarning?.(`${loss.message}; starting another`);
      this.options.onWorkerLost?.(loss.fault);
    }
    while (!signal.aborted) {
      try {
        return void (await this.add(RESTART_DEADLINE_SECONDS));
      } catch (error) {
        if (signal.aborted) return;
        this.options.onWarning?.(`cannot start an inference worker: ${(error as Error).message}`);
        if (this.ready.size === 0) this.options.onFailure((this.failure = error as Error));
        await sleep(RESTART_PAUSE_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }
}
