import type { CleanedPost } from './types.js';

/** The text that copies and plain reposts share. Posts with nothing left after cleaning are not copies of each other. */
export function fingerprintText(cleaned: CleanedPost, post: string): string {
  return cleaned.text || post;
}
