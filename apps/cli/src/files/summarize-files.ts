import { once } from 'node:events';
import { Readable } from 'node:stream';
import { type ModelSettings, openTextPipeline } from '#summarize';
import { PostInferenceError } from '#workers';
import { countOf, type PlacedPost, type ReaderSettings, ReadReport } from '#posts';
import { Progress, totalBytes } from './progress.js';

/** Prints a line for each post, in order, and gives whether every post got one. */
export async function summarizeFiles(
  paths: string[],
  settings: ModelSettings & ReaderSettings,
): Promise<boolean> {
  const progress = new Progress();
  const report = new ReadReport(progress.tell);
  const pipeline = await openTextPipeline({ ...settings, onWarning: progress.tell });

  async function lineOf({ post, place }: PlacedPost): Promise<string> {
    try {
      const { prepared, summary: result } = await pipeline.summarize(post);
      const { summary, method, pieces, keywords, score, modelVersion: model_version } = result;
      const { title, kind, tone, cut } = result;
      const { id, source, author, url, created_at: posted_at, text } = post;
      const { headline, hashtags } = prepared;
      const about = { source, author, url, posted_at, text, headline, hashtags, title, kind, tone, cut };
      return `${JSON.stringify({ id, summary, method, pieces, keywords, score, model_version, ...about })}\n`;
    } catch (error) {
      if (!(error instanceof PostInferenceError)) throw error;
      report.reject(place, error.message);
      return '';
    }
  }

  // Results on the terminal are their own sign of progress.
  if (!process.stdout.isTTY) progress.start('summarizing', await totalBytes(paths));
  try {
    const posts = Readable.from(report.read(paths, settings, progress.advance));
    let count = 0;
    for await (const line of posts.map(lineOf, { concurrency: pipeline.capacity }) as AsyncIterable<string>) {
      progress.note(countOf(++count, 'post'));
      if (!process.stdout.write(line)) await once(process.stdout, 'drain');
    }
  } finally {
    progress.stop();
    await pipeline.close();
  }
  return report.finish();
}
