const PAUSE_PER_QUERY_MS = 20;
const LONGEST_PAUSE_MS = 20_000;

/** Spaces a repeated query, so that an open view keeps a large database busy for about a twentieth of the time. */
export class Pace {
  /** An answer also waits for whatever else the server does, so the quickest of a few shows best what the query costs. */
  #answersMs = [0, 0, 0];

  constructor(private readonly shortestMs: number) {}

  /** How long to wait, now that the query that was sent at `started` is answered. */
  pauseAfter(started: number): number {
    this.#answersMs = [...this.#answersMs.slice(1), Date.now() - started];
    const earned = PAUSE_PER_QUERY_MS * Math.min(...this.#answersMs);
    return Math.max(this.shortestMs, Math.min(earned, LONGEST_PAUSE_MS));
  }
}
