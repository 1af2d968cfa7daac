import { setTimeout as sleep } from 'node:timers/promises';
import type { PlacedPost } from '#posts';

const BATCH_POSTS = 500;
/** Even as \u escapes, and with an `extra` for each post, this much text stays well inside a request. */
const BATCH_CHARACTERS = 500_000;
const PIPE_PATIENCE_MS = 200;

/** A file's batches are full. A post from a pipe waits only a moment for company. */
export async function* batchesOf(
  posts: AsyncGenerator<PlacedPost>,
  isPipe: boolean,
): AsyncGenerator<PlacedPost[]> {
  let next = posts.next();
  try {
    while (!(await next).done) {
      const batch: PlacedPost[] = [];
      const deadline = isPipe ? [sleep(PIPE_PATIENCE_MS, undefined, { ref: false })] : [];
      for (let characters = 0; batch.length < BATCH_POSTS && characters < BATCH_CHARACTERS;) {
        const read = await Promise.race([next, ...deadline]);
        if (!read || read.done) break;
        batch.push(read.value);
        characters += read.value.post.text.length;
        next = posts.next();
        // Its fault is met when it is awaited, after the batch is sent.
        next.catch(() => undefined);
      }
      yield batch;
    }
  } finally {
    // Not awaited: a pipe may never give its next line.
    posts.return(undefined).catch(() => undefined);
  }
}
