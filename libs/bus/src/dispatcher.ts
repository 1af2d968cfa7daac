import type { BatchHandler, BusLogger, ConsumeOptions, IncomingMessage } from './bus.js';
import { pauseAfter } from './pause.js';

interface Call {
  /** How many messages had been taken once this call had its own. */
  end: number;
  succeeded: boolean;
}

/**
 * Stands between a bus's fetches and its handler: gathers what has arrived into batches, whatever
 * its partition, repeats a batch until it succeeds, and says in order what may be committed.
 */
export class Dispatcher {
  private readonly waiting: IncomingMessage[] = [];
  /** Oldest first. A call stays here until all those before it have succeeded too. */
  private readonly calls: Call[] = [];
  private readonly marks: { at: number; reached: () => void }[] = [];
  private readonly running = new Set<Promise<void>>();
  private readonly stopping = new AbortController();
  private readonly waitingForRoom: (() => void)[] = [];
  private taken = 0;
  private handled = 0;

  constructor(
    private readonly options: ConsumeOptions,
    private readonly handler: BatchHandler,
    private readonly logger?: BusLogger,
  ) {}

  get stopped(): boolean {
    return this.stopping.signal.aborted;
  }

  get full(): boolean {
    return !this.stopped && this.waiting.length >= this.options.maxBatch;
  }

  /** Resolves when less than a batch is waiting, or the dispatcher has stopped. */
  async room(): Promise<void> {
    while (this.full) await new Promise<void>((resolve) => this.waitingForRoom.push(resolve));
  }

  /** Calls `commit` for each message once it, and every message pushed before it, has been handled. */
  push(messages: IncomingMessage[], commit: (message: IncomingMessage) => void): void {
    for (const message of messages) {
      this.waiting.push(message);
      this.whenHandled(() => commit(message));
    }
    // Lets the other partitions of the same fetch join the batch.
    setImmediate(() => this.dispatch());
  }

  /** Calls back once every message pushed so far has been handled. */
  whenHandled(reached: () => void): void {
    this.marks.push({ at: this.taken + this.waiting.length, reached });
    this.advance();
  }

  /** Waits for the calls under way. Waiting messages and failing batches are left for the next consumer. */
  async stop(): Promise<void> {
    this.stopping.abort();
    this.dispatch();
    await Promise.all(this.running);
  }

  private dispatch(): void {
    const { maxBatch, concurrency = 1 } = this.options;
    while (!this.stopped && this.waiting.length > 0 && this.running.size < concurrency) {
      const batch = this.waiting.splice(0, maxBatch);
      this.taken += batch.length;
      const call = { end: this.taken, succeeded: false };
      this.calls.push(call);
      const run = this.deliver(batch, call).then((succeeded) => {
        call.succeeded = succeeded;
        this.running.delete(run);
        this.advance();
        this.dispatch();
      });
      this.running.add(run);
    }
    if (!this.full) for (const resolve of this.waitingForRoom.splice(0)) resolve();
  }

  private async deliver(batch: IncomingMessage[], call: Call): Promise<boolean> {
    for (let attempt = 0; !this.stopped; attempt++) {
      try {
        await this.handler(batch);
        return true;
      } catch (error) {
        const { topic, group } = this.options;
        const fields = { topic, group, messages: batch.length, firstKey: batch[0].key, attempt, err: error };
        this.logger?.warn(fields, 'a batch failed and will be tried again');
        await pauseAfter(attempt, this.stopping.signal);
        if (call === this.calls.at(-1)) this.topUp(batch, call);
      }
    }
    return false;
  }

  /** Only by other messages can a handler tell a bad one from an outage, so a failing batch takes in those behind it. */
  private topUp(batch: IncomingMessage[], call: Call): void {
    const added = this.waiting.splice(0, this.options.maxBatch - batch.length);
    batch.push(...added);
    call.end = this.taken += added.length;
    this.dispatch();
  }

  private advance(): void {
    while (this.calls[0]?.succeeded) this.handled = this.calls.shift()!.end;
    while (this.marks.length > 0 && this.marks[0].at <= this.handled) this.marks.shift()!.reached();
  }
}
