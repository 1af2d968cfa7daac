import { openSummarizerPool, type PoolSettings, type SummarizerPool } from '#inference';
import type { SelectedPost, Summary } from '#summary';
import type { BenchSettings } from '../commands/bench.js';
import { secondsOf } from './measures.js';

/** The summarizer's workers with no bus or database around them. */
export class EngineBench {
  /** Summed over the workers. */
  inferenceSeconds = 0;
  private pool!: SummarizerPool;

  static async open(settings: BenchSettings & PoolSettings): Promise<EngineBench> {
    const bench = new EngineBench();
    bench.pool = await openSummarizerPool({
      ...settings,

      onBatch: (batch) => (bench.inferenceSeconds += batch.inferenceSeconds),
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
    return posts.length / (await secondsOf(() => this.summarizeAll(posts)));
  }

  async loneMilliseconds(post: SelectedPost): Promise<number> {
    return 1000 * (await secondsOf(() => this.pool.summarize(post)));
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
