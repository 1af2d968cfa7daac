import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { MONITOR_FOLLOWER } from '#contracts';
import { type FollowedRow, FollowerRepository, type Queryable, StoredIndex, StoryRepository } from '#store';
import { DocumentFrequencies } from '#stories';
import { type Batch, BatchListeners } from './batch.js';
import { groupRows } from './group-rows.js';
import { originOf } from './origin.js';

/** The embedded pipeline cannot write while a batch's transaction is open. */
export const BATCH_ROWS = 100;

/** Takes the stored rows through stories and the listeners, a batch in each transaction. */
@Injectable()
export class MonitorService {
  private readonly follower = { name: MONITOR_FOLLOWER, holder: randomUUID() };
  /** They hold for this place of the cursor. After a failure or another replica's turn they are read again. */
  private cached: { upTo: number; frequencies: DocumentFrequencies } | undefined;

  constructor(
    private readonly followers: FollowerRepository,
    private readonly stories: StoryRepository,
    private readonly listeners: BatchListeners,
  ) {}

  /** Returns how far the cursor has moved. */
  async step(limit = BATCH_ROWS): Promise<number> {
    const { cached } = this;
    let done: { after: number; upTo: number; frequencies: DocumentFrequencies } | undefined;
    await this.followers.follow(this.follower, limit, async (changes, transaction) => {
      this.cached = undefined;
      const { after, upTo, rows } = changes;
      const frequencies = await this.work(
        rows,
        cached?.upTo === after ? cached.frequencies : undefined,
        transaction,
      );
      done = { after, upTo, frequencies };
    });
    if (!done) return 0;
    this.cached = done;
    for (const listener of this.listeners.all) listener.afterCommit?.();
    return done.upTo - done.after;
  }

  release(): Promise<void> {
    return this.followers.release(this.follower);
  }

  private async work(
    rows: FollowedRow[],
    cached: DocumentFrequencies | undefined,
    transaction: Queryable,
  ): Promise<DocumentFrequencies> {
    const merges = new Map<number, number>();
    const index = new StoredIndex(transaction, async (from, into) => {
      for (const [earlier, target] of merges) if (target === from) merges.set(earlier, into);
      merges.set(from, into);
      for (const listener of this.listeners.all) await listener.onMerge?.(from, into, transaction);
    });
    const frequencies = cached ?? new DocumentFrequencies(await index.latestFounders());
    if (rows.length === 0) return frequencies;
    await groupRows(rows, index, frequencies);

    const before = rows.map((row) => ({
      ...row,
      story_id: row.story_id && (merges.get(row.story_id) ?? row.story_id),
    }));
    const batch = await this.batchOf(before, index, transaction);
    for (const listener of this.listeners.all) await listener.onBatch(batch, transaction);
    return frequencies;
  }

  /** The rows come with the stories that they were in before. */
  private async batchOf(rows: FollowedRow[], index: StoredIndex, transaction: Queryable): Promise<Batch> {
    const members = await index.members(rows);
    const posts = rows.map((row, at) => {
      const { source, post_id, author, url, posted_at, title, summary } = row;
      const { story, denial } = members[at];
      const grouped = { story_id: story, joined: story !== row.story_id, denial, origin: originOf(row) };
      return { source, post_id, author, url, posted_at, title, summary, seq: String(row.seq), ...grouped };
    });
    const stories = await this.stories.byIds([...new Set(members.map(({ story }) => story))], transaction);
    return { posts, stories: new Map(stories.map((story) => [story.story_id, story])) };
  }
}
