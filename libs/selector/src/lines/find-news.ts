import { coverageOf } from './coverage.js';
import type { Proposer, Reading } from './proposer.js';
import type { PlacedWindow } from './windows.js';

/** A window's merit is its chance of being news, plus these. Most posts lead with their point. */
const MERIT = { coverage: 1.5, lead: 0.5 };

/** The window that holds the post's news, with its reading. A window that could not win is never read. */
export async function findNews(
  proposer: Proposer,
  windows: PlacedWindow[],
): Promise<[PlacedWindow, Reading]> {
  const coverage = coverageOf(windows[0].hint);
  let best: { merit: number; found: [PlacedWindow, Reading] } | undefined;
  for (const window of windows) {
    const unread = MERIT.coverage * coverage(window.lattice.text) + (best ? 0 : MERIT.lead);
    if (best && unread + 1 <= best.merit) continue;
    const reading = await proposer.read(window);
    const merit = unread + reading.kind.news;
    if (!best || merit > best.merit) best = { merit, found: [window, reading] };
  }
  return best!.found;
}
