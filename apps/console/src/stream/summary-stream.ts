import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { type Filter, SearchRepository } from '#store';

const POLL_MS = 250;
const HEARTBEAT_MS = 15_000;
const ROWS_PER_READ = 200;

/** Each listener reads the table from its own place, so a slow one needs no buffer and a returning one no history. */
@Injectable()
export class SummaryStream implements OnModuleDestroy {
  private readonly stopping = new AbortController();
  private nextPoll?: Promise<number>;

  constructor(private readonly repository: SearchRepository) {}

  /** Aborts when the server stops, which waits for every open response. */
  get stopped(): AbortSignal {
    return this.stopping.signal;
  }

  onModuleDestroy(): void {
    this.stopping.abort();
  }

  /** Server-sent events for the rows after `position`, when `lastSeq` is the newest that is stored. */
  async *events(
    filter: Filter,
    position: number,
    lastSeq: number,
    signal: AbortSignal,
  ): AsyncGenerator<string> {
    // An id with no data moves the client's Last-Event-ID, even before its first summary.
    yield `retry: 1000\nid: ${position}\n\n`;
    let sentAt = Date.now();
    while (!signal.aborted) {
      let events = '';
      if (position < lastSeq) {
        const upTo = Math.min(lastSeq, position + ROWS_PER_READ);
        const rows = await this.repository.storedBetween(filter, position, upTo, signal);
        events = rows.map(({ seq, item }) => `id: ${seq}\ndata: ${JSON.stringify(item)}\n\n`).join('');
        position = upTo;
      } else {
        lastSeq = await this.poll();
      }
      if (!events && Date.now() - sentAt < HEARTBEAT_MS) continue;
      yield events || `id: ${position}\n\n`;
      sentAt = Date.now();
    }
  }

  /** One query for all who wait, and none while nobody listens. PGlite has no LISTEN. */
  private poll(): Promise<number> {
    this.nextPoll ??= sleep(POLL_MS, undefined, { signal: this.stopped })
      .then(() => this.repository.lastSeq())
      .finally(() => (this.nextPoll = undefined));
    return this.nextPoll;
  }
}
