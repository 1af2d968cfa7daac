import {
  openSelectorPool,
  openSummarizerPool,
  type PreparedPost,
  type SelectedPost,
  type SelectorPool,
  type SummarizerPool,
  type Summary,
  type WithText,
} from '#summarize';
import { type PoolSettings } from '#workers';
import type { BenchSettings } from './settings.js';
import { secondsOf } from './measures.js';

export type BenchPost = WithText<PreparedPost & SelectedPost>;

/** The workers with no bus or database around them: the summarizer's and, where it proposes the lines, the selector's. */
export class EngineBench {
  /** For each call of `postsPerSecond`, summed over the workers. */
  readonly inferenceSeconds: number[] = [];
  private busySeconds = 0;
  private pool!: SummarizerPool;
  private selector?: SelectorPool;

  static async open(settings: BenchSettings & PoolSettings): Promise<EngineBench> {
    const bench = new EngineBench();
    bench.pool = await openSummarizerPool({
      ...settings,
      onBatch: (batch) => (bench.busySeconds += batch.inferenceSeconds),
    });
    if (bench.pool.model.proposers) bench.selector = await openSelectorPool(settings);
    return bench;
  }

  async summarizeAll(posts: BenchPost[]): Promise<Summary[]> {
    const summaries: Promise<Summary>[] = [];
    for (const post of posts) {
      await this.selector?.room();
      await this.pool.room();
      summaries.push(this.summarize(post));
    }
    return Promise.all(summaries);
  }

  async postsPerSecond(posts: BenchPost[]): Promise<number> {
    this.busySeconds = 0;
    const seconds = await secondsOf(() => this.summarizeAll(posts));
    this.inferenceSeconds.push(this.busySeconds);
    return posts.length / seconds;
  }

  async lonePostsPerSecond(posts: BenchPost[]): Promise<number> {
    let milliseconds = 0;
    for (const post of posts) milliseconds += await this.loneMilliseconds(post);
    return (1000 * posts.length) / milliseconds;
  }

  async loneMilliseconds(post: BenchPost): Promise<number> {
    return 1000 * (await secondsOf(() => this.summarize(post)));
  }

  async close(): Promise<void> {
    await Promise.all([this.pool.close(), this.selector?.close()]);
  }

  private async summarize(post: BenchPost): Promise<Summary> {
    return this.pool.summarize(
      this.selector ? { ...(await this.selector.select(post)), post: post.post } : post,
    );
  }
}
