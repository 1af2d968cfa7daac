import type { IncomingMessage } from '../bus.js';
import type { LogTables, TopicBounds } from './log-tables.js';

/** How much of a topic's newest messages stays in memory, to spare a consumer that keeps up the read. */
const TAIL_BYTES = 4 * 2 ** 20;

/** What the process knows of one topic. Its offsets keep the order deleted <= committed <= next. */
export class LogTopic {
  deleted: number;
  committed: number;
  next: number;
  /** Set while the topic has its consumer, and called when there is more to read. */
  wake?: () => void;
  private readonly tail = new Map<number, IncomingMessage>();
  private tailBytes = 0;

  constructor(
    readonly name: string,
    bounds: TopicBounds,
    private readonly tables: LogTables,
  ) {
    this.deleted = this.committed = bounds.first;
    this.next = bounds.next;
  }

  get lag(): number {
    return this.next - this.committed;
  }

  appended(messages: IncomingMessage[]): void {
    for (const message of messages) {
      // On a pool of connections, a later append can answer first.
      if (Number(message.offset) < this.next) continue;
      this.next = Number(message.offset) + 1;
      if (this.tailBytes >= TAIL_BYTES) continue;
      this.tail.set(Number(message.offset), message);
      this.tailBytes += message.value!.length;
    }
    this.wake?.();
  }

  /** Up to `limit` messages from an offset that has been published. */
  async read(from: number, limit: number): Promise<IncomingMessage[]> {
    const to = Math.min(from + limit, this.next);
    const offsets = Array.from({ length: to - from }, (_, index) => from + index);
    const cached = offsets.flatMap((offset) => this.takeFromTail(offset) ?? []);
    return cached.length === offsets.length ? cached : this.tables.read(this.name, from, to);
  }

  private takeFromTail(offset: number): IncomingMessage | undefined {
    const message = this.tail.get(offset);
    if (this.tail.delete(offset)) this.tailBytes -= message!.value!.length;
    return message;
  }
}
