import type { IncomingMessage } from '#bus';

const MAX_STRIKES = 8;
/** More new suspects than this, with no post getting through between them, look like an outage. */
const MAX_IN_A_ROW = 3;

interface Suspect {
  since: number;
  /** Absent until it has failed alone. */
  record?: { recoveries: number; strikes: number };
}

/**
 * Tells a bad post from an outage where the error does not say, for the messages of one topic. A post is to
 * blame only if it keeps failing alone after a later one got through.
 */
export class Suspects {
  private readonly suspects = new WeakMap<IncomingMessage, Suspect>();
  private lastPassStartedAt = -Infinity;
  private inARow = 0;
  /** When a post that failed alone gets through after all, the error comes and goes, and all start afresh. */
  private recoveries = 0;

  passed(messages: IncomingMessage[], startedAt: number): void {
    this.lastPassStartedAt = Math.max(this.lastPassStartedAt, startedAt);
    this.inARow = 0;
    if (messages.some((message) => this.suspects.get(message)?.record)) this.recoveries++;
  }

  /** Notes a failure, and returns whether it is that of one post, which is now known to be at fault. */
  failed(messages: IncomingMessage[]): boolean {
    for (const message of messages)
      if (!this.suspects.has(message)) this.suspects.set(message, { since: performance.now() });
    if (messages.length > 1) return false;
    const suspect = this.suspects.get(messages[0])!;
    if (suspect.record?.recoveries !== this.recoveries) {
      suspect.record = { recoveries: this.recoveries, strikes: 0 };
      this.inARow++;
    }
    if (this.lastPassStartedAt >= suspect.since) suspect.record.strikes++;
    return suspect.record.strikes >= MAX_STRIKES && this.inARow <= MAX_IN_A_ROW;
  }
}
