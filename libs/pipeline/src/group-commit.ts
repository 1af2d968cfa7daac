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
 * Makes one write of the small ones that come while another is under way. None waits for company.
 * `write` gives a result for each item, and must be safe to repeat.
 */
export class GroupCommit<Item, Result> {
  private readonly waiting: Call<Item, Result>[] = [];
  private isWriting = false;

  constructor(private readonly write: (items: Item[]) => Promise<Result[]>) {}

  add(items: Item[]): Promise<Result[]> {
    if (items.length > MOST_ITEMS) return this.write(items);
    return new Promise((resolve) => {
      this.waiting.push({ items, resolve });
      if (!this.isWriting) void this.drain();
    });
  }

  private async drain(): Promise<void> {
    this.isWriting = true;
    while (this.waiting.length > 0) {
      let timer: NodeJS.Timeout | undefined;
      const late = new Promise((resolve) => (timer = setTimeout(resolve, PATIENCE_MS)));
      await Promise.race([this.writeGroup(this.waiting.splice(0, MOST_ITEMS)), late]);
      clearTimeout(timer);
    }
    this.isWriting = false;
  }

  private async writeGroup(calls: Call<Item, Result>[]): Promise<void> {
    const written = this.write(calls.flatMap(({ items }) => items));
    try {
      const results = await written;
      for (const call of calls) call.resolve(results.splice(0, call.items.length));
    } catch (error) {
      // One caller's bad item must not be blamed on another.
      for (const call of calls)
        call.resolve(calls.length === 1 || isOutage(error) ? written : this.write(call.items));
    }
  }
}
