import type { PostKey, Progress } from '../../../../libs/contracts/src/api.js';
import type { ImportEvent } from '../../src/answers.js';
import { ApiError, isRefusal, pause, respond, send } from '../api.js';

const POLL_MS = 500;

/** How far an import has come. */
export interface Tally {
  total: number;
  accepted: number;
  /** Accepted posts that the pipeline is through with, and those of them that failed. */
  finished: number;
  dead: number;
  counts: Record<string, number>;
}

async function* eventsOf(response: Response): AsyncGenerator<ImportEvent> {
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split('\n');
    unfinished = lines.pop()!;
    yield* lines.map((line) => JSON.parse(line) as ImportEvent);
  }
}

/** Accepted posts are safe, so a server that is away is waited for. */
async function follow(keys: PostKey[], tally: Tally, onChange: () => void): Promise<void> {
  const { finished, dead } = tally;
  for (; ; await pause(POLL_MS)) {
    const progress = await send<Progress>('POST', 'v1/posts/progress', { keys }).catch((error: unknown) => {
      if (isRefusal(error)) throw error;
    });
    if (!progress) continue;
    tally.finished = finished + progress.summarized + progress.dead + progress.deleted;
    tally.dead = dead + progress.dead;
    onChange();
    if (progress.in_flight + progress.unknown === 0) return;
  }
}

/** Sends a file, and then follows its posts until each is summarized or dead. */
export async function runImport(url: string, file: File, tally: Tally, onChange: () => void): Promise<void> {
  const batches: PostKey[][] = [];
  for await (const event of eventsOf(await respond(url, { method: 'POST', body: file }))) {
    if ('error' in event) throw new ApiError(event.error, 503);
    batches.push(event.keys);
    tally.total = event.total;
    tally.accepted += event.keys.length;
    for (const [name, count] of Object.entries(event.counts))
      tally.counts[name] = (tally.counts[name] ?? 0) + count;
    onChange();
  }
  for (const keys of batches) await follow(keys, tally, onChange);
}
