import { Injectable } from '@nestjs/common';
import type { Story, StoryPost } from '#contracts';
import type { Queryable } from '#store';

/** Only a live post may raise an alert. */
export type Origin = 'live' | 'old' | 'replay' | 'first-release';

/** A row that is new or has changed, with the story that it is now in. */
export interface GroupedPost extends StoryPost {
  seq: string;
  story_id: number;
  origin: Origin;
  /** False for a post that was in this story before, as when only its reach has changed. */
  joined: boolean;
  /** Whether it denies a claim. */
  denial: boolean;
}

export interface Batch {
  /** In the order of `seq`. */
  posts: GroupedPost[];
  /** The stories of these posts, with the whole batch counted. */
  stories: Map<number, Story>;
}

export interface BatchListener {
  /** Runs in the transaction that saves the stories and the cursor. If it throws, the batch comes again. */
  onBatch(batch: Batch, transaction: Queryable): Promise<void>;
  /** Two stories were found to be one. Runs before `onBatch`, while the row of `from` is still there. */
  onMerge?(from: number, into: number, transaction: Queryable): Promise<void>;
  afterCommit?(): void;
}

@Injectable()
export class BatchListeners {
  readonly all: BatchListener[] = [];

  add(listener: BatchListener): void {
    this.all.push(listener);
  }
}
