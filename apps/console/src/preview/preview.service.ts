import {
  HttpException,
  type OnModuleDestroy,
  ServiceUnavailableException,
  UnprocessableEntityException,
} from '@nestjs/common';
import { PostInferenceError } from '#workers';
import type { Post } from '#posts';
import type { Preview } from '../answers.js';
import { type ModelSettings, openTextPipeline, type TextPipeline } from '#summarize';

const IDLE_MS = 5 * 60_000;
const MOST_AT_ONCE = 32;

/** Summarizes a text without storing it. Its worker starts on first use, and ends when it has been idle. */
export class PreviewService implements OnModuleDestroy {
  private pipeline?: Promise<TextPipeline>;
  private idleTimer?: NodeJS.Timeout;
  private underWay = 0;

  constructor(private readonly settings: ModelSettings) {}

  async preview(post: Post): Promise<Preview> {
    if (this.underWay >= MOST_AT_ONCE) throw new HttpException('too many previews at once: try again', 429);
    this.underWay++;
    clearTimeout(this.idleTimer);
    try {
      this.pipeline ??= openTextPipeline({ ...this.settings, workers: 1, threads: 1 });
      const { prepared, summary: result } = await (await this.pipeline).summarize(post);
      const { headline, hashtags, lattice, offsets } = prepared;
      const {
        summary,
        method,
        pieces,
        keywords,
        title,
        kind,
        tone,
        cut,
        modelVersion: model_version,
      } = result;
      return {
        text: post.text,
        headline,
        hashtags,
        summary,
        method,
        pieces,
        keywords,
        model_version,
        title,
        kind,
        tone,
        cut,
        lattice: { ...lattice, offsets },
      };
    } catch (error) {
      if (error instanceof PostInferenceError) throw new UnprocessableEntityException(error.message);
      await this.onModuleDestroy();
      throw new ServiceUnavailableException(`the model cannot run here: ${(error as Error).message}`);
    } finally {
      if (--this.underWay === 0)
        this.idleTimer = setTimeout(() => void this.onModuleDestroy(), IDLE_MS).unref();
    }
  }

  async onModuleDestroy(): Promise<void> {
    const opened = this.pipeline?.catch(() => undefined);
    this.pipeline = undefined;
    await (await opened)?.close();
  }
}
