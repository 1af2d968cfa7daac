import { once } from 'node:events';
import { Readable } from 'node:stream';
import { InvalidPostError, Summarizer } from 'zhaiyao';
import type { ModelSettings } from '#summarize';
import { countOf, type PlacedPost, type ReaderSettings, ReadReport } from '#posts';
import { Progress, totalBytes } from './progress.js';

/** Prints a line for each post, in order, and gives whether every post got one. */
export async function summarizeFiles(
  paths: string[],
  settings: ModelSettings & ReaderSettings,
): Promise<boolean> {
  const progress = new Progress();
  const report = new ReadReport(progress.tell);
  const { model, beam, selector, bert, pkuseg, engine, device } = settings;
  const options = { model, beam, selector, bert, pkuseg, engine, device };
  const summarizer = await Summarizer.open({ ...options, onWarning: progress.tell });

  async function lineOf({ post, place }: PlacedPost): Promise<string> {
    try {
      const [row] = await summarizer.summarize([post]);
      return `${JSON.stringify(row)}\n`;
    } catch (error) {
      if (!(error instanceof InvalidPostError)) throw error;
      report.reject(place, error.reason);
      return '';
    }
  }

  // Results on the terminal are their own sign of progress.
  if (!process.stdout.isTTY) progress.start('summarizing', await totalBytes(paths));
  try {
    const posts = Readable.from(report.read(paths, settings, { onBytes: progress.advance }));
    const lines: AsyncIterable<string> = posts.map(lineOf, { concurrency: summarizer.capacity });
    let count = 0;
    for await (const line of lines) {
      progress.note(countOf(++count, 'post'));
      if (!process.stdout.write(line)) await once(process.stdout, 'drain');
    }
  } finally {
    progress.stop();
    await summarizer.close();
  }
  return report.finish();
}
