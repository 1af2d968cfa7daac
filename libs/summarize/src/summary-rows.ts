import { Readable } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { acceptPost, type Post, PostError } from '#posts';
import { PostInferenceError } from '#workers';
import { InvalidPostError } from './invalid-post-error.js';
import type { PostInput, SummaryRow } from './public-types.js';
import type { TextPipeline, TextResult } from './text-pipeline.js';

function fieldsOf(value: unknown): unknown {
  if (typeof value === 'string') return { text: value };
  const date = (value as PostInput | null)?.created_at;
  return date instanceof Date ? { ...(value as PostInput), created_at: date.toJSON() } : value;
}

/** Validates texts and posts as ingest does. Throws an InvalidPostError for the first bad one. */
export function acceptPosts(values: readonly unknown[], onWarning?: (message: string) => void): Post[] {
  return Array.from(values, (value, index) => {
    try {
      const { post, warnings } = acceptPost(fieldsOf(value));
      for (const warning of warnings) onWarning?.(`post ${index}: ${warning}`);
      return post;
    } catch (error) {
      throw error instanceof PostError ? new InvalidPostError(index, error.message) : error;
    }
  });
}

export function rowOf(post: Post, { prepared, summary: result }: TextResult): SummaryRow {
  const { id, source, author, url, created_at: posted_at, text } = post;
  const { headline, hashtags } = prepared;
  const { summary, method, pieces, keywords, score, modelVersion, title, kind, tone, cut } = result;
  const about = { source, author, url, posted_at, text, headline, hashtags, title, kind, tone, cut };
  return { id, summary, method, pieces, keywords, score, model_version: modelVersion, ...about };
}

/** One row for each post, in order. However many there are, only enough for full batches are under way. */
export function summarizePosts(
  pipeline: TextPipeline,
  posts: Post[],
  signal?: AbortSignal,
): Promise<SummaryRow[]> {
  async function* inTurn(): AsyncGenerator<[number, Post]> {
    for (const entry of posts.entries()) {
      yield entry;
      // A post is segmented on this thread, whose other work must not wait for the whole batch.
      await setImmediate();
    }
  }
  async function summarize([index, post]: [number, Post]): Promise<SummaryRow> {
    try {
      return rowOf(post, await pipeline.summarize(post));
    } catch (error) {
      throw error instanceof PostInferenceError ? new InvalidPostError(index, error.message) : error;
    }
  }
  const rows = Readable.from(inTurn()).map(summarize, { concurrency: pipeline.capacity, signal });
  return rows.toArray() as Promise<SummaryRow[]>;
}
