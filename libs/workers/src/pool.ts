import { isDeepStrictEqual } from 'node:util';
import { paddedTokens, type Queued, takeBatch } from './batch-queue.js';
import { InferenceUnavailableError, ModelUnavailableError, PostInferenceError } from './errors.js';
import type { PoolSettings, RunOptions, WorkerFault } from './types.js';
import type { WorkerProcess } from './worker-process.js';
import { WorkerSet } from './worker-set.js';

/** A post is at fault once it has failed this often alone, on workers that could still run their sample. */
const MAX_STRIKES = 3;
/** A batch's deadline is dozens of times what the largest model needs on one core. */
const DEADLINE_SECONDS = { least: 60, perToken: 0.02 };
/** A predictor cannot unload a model, so a worker that has been asked for more than this is replaced. */
const MAX_OTHER_MODELS = 2;
/** For this long after a live post, replay runs in batches so small that the next one hardly waits. */
const LIVE_MEMORY_MS = 5000;
const REPLAY_SHARE_OF_BUDGET = 1 / 16;
/** After running out of memory, the budget doubles again after this many good batches. */
const BATCHES_TO_RECOVER = 200;
const TYPICAL_TOKENS = 128;
const CLOSED = 'the inference pool is closed';

export interface PoolOptions<Input> extends PoolSettings {
  predictorModule: string;
  settings: unknown;
  device: string;
  workers: number;
  batchTokens: number;
  tokensOf(input: Input): number;
}

interface Job<Input, Output> extends Queued, RunOptions {
  input: Input;
  queuedAt: number;
  strikes: number;
  resolve(output: Output): void;
  reject(error: Error): void;
}

/** Dynamic batching over worker processes: a free worker takes what is waiting, and no post waits for company. */
export class Pool<Input, Output, Info> {
  private readonly workers: WorkerSet<Info>;
  private live: Job<Input, Output>[] = [];
  private replayed: Job<Input, Output>[] = [];
  /** The halves of batches that failed. */
  private retries: Job<Input, Output>[][] = [];
  private readonly waitingForRoom: (() => void)[] = [];
  private budget: number;
  private goodBatches = 0;
  private lastLiveAt = -Infinity;
  private scheduled = false;
  private closed = false;

  constructor(private readonly options: PoolOptions<Input>) {
    this.budget = options.batchTokens;
    this.workers = new WorkerSet({
      ...options,
      onChange: () => this.dispatch(),
      onFailure: (error) => this.rejectWaiting(new InferenceUnavailableError(error.message)),
    });
  }

  /** How many posts to keep under way so that every worker has full batches of similar lengths. */
  get capacity(): number {
    return this.options.workers * 4 * Math.ceil(this.options.batchTokens / TYPICAL_TOKENS);
  }

  get waiting(): number {
    return this.live.length + this.replayed.length;
  }

  /** Why no worker is running, or undefined while one is. */
  get failure(): Error | undefined {
    return this.workers.failure;
  }

  get pids(): number[] {
    return this.workers.pids;
  }

  /** `firstAlone` lets one worker fill a download cache before the others read it. */
  async start({ firstAlone = false } = {}): Promise<Info> {
    try {
      const first = this.workers.add();
      if (firstAlone) await first;
      const others = Array.from({ length: this.options.workers - 1 }, () => this.workers.add());
      return (await Promise.all([first, ...others]))[0];
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  /** Resolves when the queue has room. A caller with no bound of its own awaits it before each post. */
  async room(): Promise<void> {
    while (this.waiting >= this.capacity)
      await new Promise<void>((resolve) => this.waitingForRoom.push(resolve));
  }

  run(input: Input, options: RunOptions = {}): Promise<Output> {
    return new Promise((resolve, reject) => {
      const unavailable = this.closed ? CLOSED : this.failure?.message;
      if (unavailable) throw new InferenceUnavailableError(unavailable);
      const queuedAt = performance.now();
      const tokens = this.options.tokensOf(input);
      const job = { ...options, modelVersion: options.model?.version, input, tokens, queuedAt, strikes: 0 };
      (options.replay ? this.replayed : this.live).push({ ...job, resolve, reject });
      if (!options.replay) this.lastLiveAt = queuedAt;
      if (this.scheduled) return;
      // Posts that arrive in one turn of the event loop leave together.
      this.scheduled = true;
      setImmediate(() => {
        this.scheduled = false;
        this.dispatch();
      });
    });
  }

  /** Ends the workers at once: await the posts that matter first. */
  async close(): Promise<void> {
    this.closed = true;
    this.rejectWaiting(new InferenceUnavailableError(CLOSED));
    await this.workers.close();
  }

  private dispatch(): void {
    while (!this.closed && this.workers.idle.length > 0) {
      const batch = this.nextBatch();
      if (!batch) break;
      const worker = this.workers.idle.pop()!;
      void this.runBatch(worker, batch).then(() => this.workers.release(worker));
    }
    if (this.waiting < this.capacity) for (const resolve of this.waitingForRoom.splice(0)) resolve();
  }

  private nextBatch(): Job<Input, Output>[] | undefined {
    const take = (queue: Job<Input, Output>[], budget: number): Job<Input, Output>[] => {
      const fairShare = Math.ceil(queue.length / this.workers.idle.length);
      return takeBatch(queue, budget, Math.min(fairShare, this.options.batchPosts ?? Infinity));
    };
    if (this.retries.length > 0) return this.retries.shift();
    if (this.live.length > 0) return take(this.live, this.budget);
    if (this.replayed.length === 0) return undefined;
    if (performance.now() - this.lastLiveAt > LIVE_MEMORY_MS) return take(this.replayed, this.budget);
    const keepsWorkerForLive = this.workers.idle.length > 1 || this.workers.running === 1;
    return keepsWorkerForLive ? take(this.replayed, this.budget * REPLAY_SHARE_OF_BUDGET) : undefined;
  }

  private async runBatch(worker: WorkerProcess, batch: Job<Input, Output>[]): Promise<void> {
    const [{ model, replay = false, strikes }] = batch;
    if (strikes > 0 && !(await this.passesCheck(worker, batch))) return;
    const startedAt = performance.now();
    const deadline = DEADLINE_SECONDS.least + DEADLINE_SECONDS.perToken * paddedTokens(batch);
    worker.used = true;
    const inputs = batch.map(({ input }) => input);
    const reply = await worker.ask<Output[]>({ run: { inputs, model } }, deadline);
    if ('fault' in reply) return this.recover(batch, reply);
    const inferenceSeconds = (performance.now() - startedAt) / 1000;
    if (++this.goodBatches % BATCHES_TO_RECOVER === 0)
      this.budget = Math.min(2 * this.budget, this.options.batchTokens);
    if (model && worker.models.add(model.version).size > MAX_OTHER_MODELS) worker.end();
    batch.forEach((job, index) => job.resolve(reply.value[index]));
    this.options.onBatch?.({
      device: this.options.device,
      replay,
      posts: batch.length,
      paddedTokens: paddedTokens(batch),
      queueSeconds: batch.map(({ queuedAt }) => (startedAt - queuedAt) / 1000),
      inferenceSeconds,
    });
  }

  /** Tells a bad post from a bad worker, which is replaced, and from a model that not even a new worker can run. */
  private async passesCheck(worker: WorkerProcess, batch: Job<Input, Output>[]): Promise<boolean> {
    const [{ model }] = batch;
    const reply = await worker.ask({ check: { model } }, DEADLINE_SECONDS.least);
    if ('value' in reply) return true;
    const message = `the model fails on any post: ${reply.message}`;
    if (this.closed || reply.fault === 'model') this.recover(batch, reply);
    else {
      worker.end({ fault: 'broken', message });
      if (worker.used) this.retries.unshift(batch);
      else this.failModel(batch, message);
    }
    return false;
  }

  /** Halving finds the one post at fault, and also a batch that fits in memory. */
  private recover(batch: Job<Input, Output>[], { fault, message }: WorkerFault): void {
    if (this.closed) return batch.forEach((job) => job.reject(new InferenceUnavailableError(CLOSED)));
    if (fault === 'model') return this.failModel(batch, message);
    if (batch.length === 1) {
      if (++batch[0].strikes < MAX_STRIKES) this.retries.unshift(batch);
      else batch[0].reject(new PostInferenceError(message));
    } else if (fault === 'late' || fault === 'stopped') {
      // Each halving would wait out another deadline.
      this.retries.unshift(...batch.map((job) => [job]));
    } else {
      if (fault === 'memory') this.halveBudget(batch);
      const half = Math.ceil(batch.length / 2);
      this.retries.unshift(batch.slice(0, half), batch.slice(half));
    }
  }

  private halveBudget(failed: Queued[]): void {
    this.budget = Math.min(this.budget, Math.floor(paddedTokens(failed) / 2));
    this.goodBatches = 0;
    this.options.onWarning?.(
      `out of memory on ${this.options.device}: batches now hold ${this.budget} tokens`,
    );
  }

  /** Fails a batch, and the posts that wait for its model, which would only fail the same way. */
  private failModel(batch: Job<Input, Output>[], message: string): void {
    const [{ model }] = batch;
    this.retries.unshift(batch);
    const error = model ? new ModelUnavailableError(message) : new InferenceUnavailableError(message);
    this.rejectWaiting(error, (job) => isDeepStrictEqual(job.model, model));
  }

  private rejectWaiting(error: Error, isAffected: (job: RunOptions) => boolean = () => true): void {
    const spared = (jobs: Job<Input, Output>[]): Job<Input, Output>[] => {
      for (const job of jobs.filter(isAffected)) job.reject(error);
      return jobs.filter((job) => !isAffected(job));
    };
    this.live = spared(this.live);
    this.replayed = spared(this.replayed);
    this.retries = this.retries.map(spared).filter((batch) => batch.length > 0);
    this.dispatch();
  }
}
