import { z } from 'zod';
import type { PostInput, SummarizerOptions, SummaryRow } from './public-types.js';
import { modelSettings } from './settings.js';
import { acceptPosts, summarizePosts } from './summary-rows.js';
import { openTextPipeline, type TextPipeline } from './text-pipeline.js';

export { InvalidPostError } from './invalid-post-error.js';
export type * from './public-types.js';

type WarningListener = SummarizerOptions['onWarning'];

const optionsSchema = z.strictObject({
  ...modelSettings,
  workers: z.int().min(1).max(256).optional(),
  onWarning: z
    .custom<WarningListener>((value) => typeof value === 'function', 'expected a function')
    .optional(),
}) satisfies z.ZodType<SummarizerOptions>;

/** Summarizes posts in worker processes, with no server and no database. Calls made at once share batches. */
export class Summarizer {
  private readonly calls = new Set<Promise<unknown>>();
  private closed?: Promise<void>;

  private constructor(
    private readonly pipeline: TextPipeline,
    private readonly onWarning: WarningListener,
  ) {}

  /** Starts the workers, which keep this process alive until `close()`. */
  static async open(options: SummarizerOptions = {}): Promise<Summarizer> {
    const { data: settings, error } = optionsSchema.safeParse(options);
    if (error) throw new TypeError(`bad options for Summarizer.open:\n${z.prettifyError(error)}`);
    return new Summarizer(await openTextPipeline(settings), settings.onWarning);
  }

  /** For a stream: how many posts to keep under way, so that every worker has full batches. */
  get capacity(): number {
    return this.pipeline.capacity;
  }

  /** One row for each text or post, in order. One bad post fails the call, with an InvalidPostError. */
  async summarize(textsOrPosts: readonly (string | PostInput)[]): Promise<SummaryRow[]> {
    if (this.closed) throw new Error('the Summarizer is closed');
    if (!Array.isArray(textsOrPosts))
      throw new TypeError('summarize takes an array of texts or posts, as in summarize([text])');
    const rows = summarizePosts(this.pipeline, acceptPosts(textsOrPosts, this.onWarning));
    this.calls.add(rows);
    return rows.finally(() => this.calls.delete(rows));
  }

  /** Finishes the calls under way, and then ends the workers. */
  close(): Promise<void> {
    return (this.closed ??= Promise.allSettled(this.calls).then(() => this.pipeline.close()));
  }
}
