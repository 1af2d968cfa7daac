import { get, type Parameters } from './api.js';
import { byId } from './dom.js';
import { onLanguage, text } from './language.js';

/** A server that hangs keeps its connections open, so only a deadline shows that it is gone. */
const PATIENCE_MS = 6000;

const isAnswering = new Map<string, boolean>();
let paused = false;

export const isPaused = (): boolean => paused;

function show(): void {
  const isDown = [...isAnswering.values()].includes(false);
  const state = isDown ? 'disconnected' : isAnswering.size === 0 ? 'connecting' : paused ? 'paused' : 'live';
  const indicator = byId('connection');
  // A screen reader would announce the same words at every poll.
  if (indicator.textContent !== text(state)) indicator.textContent = text(state);
  indicator.dataset.state = state;
  byId('offline').hidden = !isDown;
  byId('pause').textContent = text(paused ? 'resume' : 'pause');
}

/** A request that is repeated while the page is open. Its fate is what the page shows as its connection. */
export async function poll<Answer>(
  route: string,
  parameters?: Parameters,
  signal?: AbortSignal,
): Promise<Answer | undefined> {
  const request = new AbortController();
  const abort = (): void => request.abort();
  const deadline = setTimeout(abort, PATIENCE_MS);
  signal?.addEventListener('abort', abort);
  try {
    const answer = await get<Answer>(route, parameters, request.signal);
    isAnswering.set(route, true);
    return answer;
  } catch {
    if (!signal?.aborted) isAnswering.set(route, false);
    return undefined;
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', abort);
    show();
  }
}

/** For a route that is polled no more. */
export function forget(route: string): void {
  isAnswering.delete(route);
  show();
}

export function setUpConnection(): void {
  byId('pause').addEventListener('click', () => {
    paused = !paused;
    show();
  });
  onLanguage(show);
  show();
}
