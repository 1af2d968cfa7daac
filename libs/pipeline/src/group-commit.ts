import { within } from '#platform';
import { isOutage } from './outage.js';

/** A larger write gains nothing from company. */
const MOST_ITEMS = 64;
/** A write that takes longer than this holds up the next no longer. */
const PATIENCE_MS = 50;

interface Call<Item, Result> {
  items: Item[];
  resolve(results: Result[] | Promise<Result[]>): void;
}

/**
 * Makes one write of the small ones that come while another is under way.
 * `write` gives a result for each item, and must be safe to repeat.
 */
export class GroupCommit<Item, Result> {
  private readonly waiting: Call<Item, Result>[] = [];
  private isWriting = false;
  private onCall?: () => void;

  /** With `gatherMs`, a write waits up to this long from the start of the last, for as many callers as that one met. */
  constructor(
    private readonly write: (items: Item[]) => Promise<Result[]>,
    private readonly gatherMs = 0,
  ) {}

  add(items: Item[]): Promise<Result[]> {
    if (items.length > MOST_ITEMS) return this.write(items);
    return new Promise((resolve) => {
      this.waiting.push({ items, resolve });
      if (this.isWriting) this.onCall?.();
      else void this.drain();
    });
  }

  private async drain(): Promise<void> {
    this.isWriting = true;
    while (this.waiting.length > 0) {
      const [calls, startedAt] = [this.waiting.splice(0, MOST_ITEMS), performance.now()];
      const callers = await within(PATIENCE_MS, this.writeGroup(calls)).catch(() => 0);
      await this.gather(callers, startedAt + this.gatherMs - performance.now());
    }
    this.isWriting = false;
  }

  /** Callers that each await their answer are soon all back, and so are not slowed. A lone one never waits. */
  private async gather(callers: number, milliseconds: number): Promise<void> {
    if (milliseconds <= 0 || this.waiting.length >= callers) return;
    const company = new Promise<void>((resolve) => {
      this.onCall = () => this.waiting.length >= callers && resolve();
    });
    await within(milliseconds, company).catch(() => undefined);
  }

  /** Returns how many callers were waiting at its end, its own among them. */
  private async writeGroup(calls: Call<Item, Result>[]): Promise<number> {
    const written = this.write(calls.flatMap(({ items }) => items));
    try {
      const results = await written;
      for (const call of calls) call.resolve(results.splice(0, call.items.length));
    } catch (error) {
      // One caller's bad item must not be blamed on another.
      for (const call of calls)
        call.resolve(calls.length === 1 || isOutage(error) ? written : this.write(call.items));
    }
    return calls.length + this.waiting.length;
  }
}
