import { setTimeout } from 'node:timers/promises';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 3000;

/** Waits longer after each failed attempt, counted from 0. Returns early when the signal aborts. */
export async function pauseAfter(attempt: number, signal?: AbortSignal): Promise<void> {
  const milliseconds = Math.min(FIRST_PAUSE_MS * 2 ** attempt, LONGEST_PAUSE_MS);
  await setTimeout(milliseconds, undefined, { signal }).catch(() => undefined);
}
