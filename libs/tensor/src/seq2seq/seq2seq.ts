import type { HostTensor } from '#tensor';
import type { Token } from '#lattice';
import type { StepRows } from './step-rows.js';

/** What each post may copy. Both have a first axis of posts and a last of tokens. */
export type CopyFeed = Record<'copyBias' | 'listedIds', HostTensor>;

/** Encoded posts, with what an engine keeps of them from step to step. */
export interface Batch {
  /** For each post, the encoder's probability that each token is in the summary. */
  keywordScores: Float32Array[];
  /** Returns the outputs of `searchStep`. `copy` is the same at every step. */
  step(rows: StepRows, copy: CopyFeed): Promise<Record<string, HostTensor>>;
  dispose(): void;
}

export type Encode = (posts: Token[][]) => Promise<Batch>;
