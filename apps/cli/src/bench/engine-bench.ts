import { openSummarizerPool, type PoolSettings, type SummarizerPool } from '#inference';
import type { SelectedPost, Summary } from '#summary';
import type { BenchSettings } from '../commands/bench.js';
import { secondsOf } from './measures.js';

/** The summarizer's workers with no bus or database around them. */
export class EngineBench {
  /** For each call of `postsPerSecond`, summed over the workers. */
  readonly inferenceSeconds: number[] = [];
  private busySeconds = 0;
  private pool!: SummarizerPool;

  static async open(settings: BenchSettings & PoolSettings): Promise<EngineBench> {
    const bench = new EngineBench();
    bench.pool = await openSummarizerPool({
      ...settings,
      onBatch: (batch) => (bench.busySeconds += batch.inferenceSeconds),
    });
    return bench;
  }

  async summarizeAll(posts: SelectedPost[]): Promise<Summary[]> {
    const summaries: Promise<Summary>[] = [];
    for (const post of posts) {
      await this.pool.room();
      summaries.push(this.pool.summarize(post));
    }
    return Promise.all(summaries);
  }

  async postsPerSecond(posts: SelectedPost[]): Promise<number> {
    this.busySeconds = 0;
    const seconds = await secondsOf(() => this.summarizeAll(posts));
    this.inferenceSeconds.push(this.busySeconds);
    return posts.length / seconds;
  }

  async lonePostsPerSecond(posts: SelectedPost[]): Promise<number> {
    let milliseconds = 0;
    for (const post of posts) milliseconds += await this.loneMilliseconds(post);
    return (1000 * posts.length) / milliseconds;
  }

  async loneMilliseconds(post: SelectedPost): Promise<number> {
    return 1000 * (await secondsOf(() => this.pool.summarize(post)));
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
