import { openSegmenters } from '#lattice';
import type { PoolSettings } from '#workers';
import { segmenterMismatch } from './models.js';
import { openSelectorPool, openSummarizerPool } from './pools/pools.js';
import { preparePost } from './prepare-post.js';
import type { PostText, SelectedPost, SelectorSettings, SummarizerSettings, Summary } from './types.js';

export type ModelSettings = Omit<SelectorSettings & SummarizerSettings, 'threads'> & { pkuseg: string[] };

export interface TextResult {
  prepared: SelectedPost;
  summary: Summary;
}

/** The three stages joined by plain calls, with no bus and no database. */
export interface TextPipeline {
  /** How many texts to keep under way for full batches. */
  capacity: number;
  summarize(post: PostText): Promise<TextResult>;
  close(): Promise<void>;
}

export async function openTextPipeline(settings: ModelSettings & PoolSettings): Promise<TextPipeline> {
  const opening = [openSelectorPool(settings), openSummarizerPool(settings)] as const;
  const close = async (): Promise<void> => {
    await Promise.allSettled(opening.map(async (pool) => (await pool).close()));
  };
  try {
    const [selector, summarizer, segmenters] = await Promise.all([...opening, openSegmenters(settings)]);
    const mismatch = segmenterMismatch(
      summarizer.model.segmenters,
      segmenters.map(({ name }) => name),
    );
    if (mismatch) settings.onWarning?.(mismatch);
    return {
      capacity: summarizer.capacity,
      async summarize(post) {
        const prepared = await selector.select({ ...preparePost(post, segmenters), post });
        return { prepared, summary: await summarizer.summarize({ ...prepared, post }) };
      },
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
