import {
  HttpException,
  HttpStatus,
  type OnModuleDestroy,
  ServiceUnavailableException,
  UnprocessableEntityException,
} from '@nestjs/common';
import type { Response } from 'express';
import { messageOf } from '#platform';
import type { Post } from '#posts';
import {
  InvalidPostError,
  type ModelSettings,
  openTextPipeline,
  rowOf,
  summarizePosts,
  type SummaryRow,
  type TextPipeline,
} from '#summarize';
import { PostInferenceError } from '#workers';
import { type Preview, previewSchema } from '../answers.js';

export const MAX_POSTS_UNDER_WAY = 2000;
const RETRY_AFTER_SECONDS = 2;
const IDLE_MS = 5 * 60_000;

interface Caller {
  response: Response;
  /** Aborts when it hangs up. */
  signal: AbortSignal;
}

/** Summarizes posts without storing them. Its workers start on first use, and end when they have been idle. */
export class PreviewService implements OnModuleDestroy {
  private pipeline?: Promise<TextPipeline>;
  private idleTimer?: NodeJS.Timeout;
  private underWay = 0;

  constructor(private readonly settings: ModelSettings & { workers?: number }) {}

  preview(post: Post, caller: Caller): Promise<Preview> {
    return this.withPipeline(1, caller, async (pipeline) => {
      caller.signal.throwIfAborted();
      const result = await pipeline.summarize(post);
      const { lattice, offsets } = result.prepared;
      return previewSchema.parse({ ...rowOf(post, result), lattice: { ...lattice, offsets } });
    });
  }

  summarize(posts: Post[], caller: Caller): Promise<SummaryRow[]> {
    return this.withPipeline(posts.length, caller, (pipeline) =>
      summarizePosts(pipeline, posts, caller.signal),
    );
  }

  async onModuleDestroy(): Promise<void> {
    const opened = this.pipeline?.catch(() => undefined);
    this.pipeline = undefined;
    await (await opened)?.close();
  }

  private async withPipeline<Result>(
    posts: number,
    { response, signal }: Caller,
    work: (pipeline: TextPipeline) => Promise<Result>,
  ): Promise<Result> {
    if (this.underWay + posts > MAX_POSTS_UNDER_WAY) {
      response.setHeader('retry-after', RETRY_AFTER_SECONDS);
      const limit = MAX_POSTS_UNDER_WAY.toLocaleString('en');
      throw new HttpException(
        `more than the limit of ${limit} posts would be under way: try again`,
        HttpStatus.TOO_MANY_REQUESTS,
      );
    }
    this.underWay += posts;
    clearTimeout(this.idleTimer);
    try {
      return await work(await (this.pipeline ??= this.open()));
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof InvalidPostError || error instanceof PostInferenceError)
        throw new UnprocessableEntityException(error.message);
      throw new ServiceUnavailableException(`the model cannot run here: ${messageOf(error)}`);
    } finally {
      this.underWay -= posts;
      if (this.underWay === 0) {
        clearTimeout(this.idleTimer);
        this.idleTimer = setTimeout(() => void this.onModuleDestroy(), IDLE_MS).unref();
      }
    }
  }

  /** One worker by default, since the pipeline's own may be on the same cores. */
  private async open(): Promise<TextPipeline> {
    try {
      return await openTextPipeline({ ...this.settings, workers: this.settings.workers ?? 1 });
    } catch (error) {
      this.pipeline = undefined;
      throw error;
    }
  }
}
