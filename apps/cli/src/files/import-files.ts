import { Readable } from 'node:stream';
import type { Receipt } from '#contracts';
import { countOf, type PlacedPost, type ReaderSettings, ReadReport } from '#posts';
import { Outcomes } from './outcomes.js';
import { PatientClient } from './patient-client.js';
import { Progress, totalBytes } from './progress.js';

const BATCH_POSTS = 500;
/** Even as \u escapes, this much text stays well inside a request. */
const BATCH_CHARACTERS = 500_000;

export type ImportSettings = ReaderSettings & { url: string; token?: string; wait: boolean; json: boolean };

/** Each batch is what was read while the last was sent, so a post from a slow pipe never waits for company. */
async function* batchesOf(posts: AsyncIterable<PlacedPost>): AsyncGenerator<PlacedPost[]> {
  const buffer = Readable.from(posts, { highWaterMark: BATCH_POSTS });
  for await (const first of buffer as AsyncIterable<PlacedPost>) {
    const batch = [first];
    let characters = first.post.text.length;
    while (batch.length < BATCH_POSTS && characters < BATCH_CHARACTERS && buffer.readableLength > 0) {
      const next = buffer.read() as PlacedPost;
      characters += next.post.text.length;
      batch.push(next);
    }
    yield batch;
  }
}

/** Gives whether every post was accepted and, with `wait`, stored. */
export async function importFiles(paths: string[], settings: ImportSettings): Promise<boolean> {
  const progress = new Progress();
  const report = new ReadReport(progress.tell);
  const client = new PatientClient(settings, progress.tell);
  const outcomes = new Outcomes(client);
  let accepted = 0;

  progress.start('sending', await totalBytes(paths));
  try {
    for await (const batch of batchesOf(report.read(paths, settings, { onBytes: progress.advance }))) {
      const posts = batch.map(({ post }) => post);
      const receipt = await client.post<Receipt>('/v1/posts', posts);
      for (const { index, reason } of receipt.rejected) report.reject(batch[index].place, reason);
      accepted += receipt.accepted;
      progress.note(countOf(accepted, 'post'));
      const refused = new Set(receipt.rejected.map(({ index }) => index));
      if (settings.wait) await outcomes.follow(posts.filter((_, index) => !refused.has(index)));
    }
    if (settings.wait) progress.start('summarizing', accepted);
    let shown = 0;
    await outcomes.settle((finished) => {
      progress.advance(finished - shown);
      progress.note(countOf((shown = finished), 'post'));
    });
  } finally {
    progress.stop();
  }

  const isWhole = report.finish();
  const { stored, dead } = outcomes;
  const counts = { accepted, rejected: report.rejected, ...(settings.wait && { stored, dead }) };
  const inWords = Object.entries(counts).map(([name, count]) => `${count} ${name}`);
  console.log(settings.json ? JSON.stringify(counts) : inWords.join(', '));
  if (dead > 0) console.error('`zhaiyao dead-letters list` says why posts are dead');
  return isWhole && dead === 0;
}
