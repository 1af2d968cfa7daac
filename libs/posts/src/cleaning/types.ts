import type { Excerpt } from './gaps.js';

/** The author's comment, or one post that it quotes. Its text is the body, which may be empty. */
export interface Passage extends Excerpt {
  /** Its own leading 【...】. */
  headline: Excerpt | null;
  quoted: boolean;
}

/** Its text is the body of the passage that carries the post's point, or that passage's headline. */
export interface CleanedPost extends Excerpt {
  /** The main passage's headline. It is not in `text`, unless the body says nothing more. */
  headline: string | null;
  onlyHeadline: boolean;
  hashtags: string[];
  /** In the post's order. The first is always the author's comment. */
  passages: Passage[];
  /** The index of the passage that `text` comes from. */
  main: number;
  /** The hashtags and bracketed labels (【网传】, （辟谣）) that stood free at the passages' edges, in the post's order. */
  labels: Excerpt[];
}
