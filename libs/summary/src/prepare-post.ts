import { createHash } from 'node:crypto';
import { buildLattice, type Segmenter } from '#lattice';
import { cleanPost, readingWindow } from '#posts';
import type { Method, PreparedPost } from './types.js';

/** LCSTS's posts, and so the model's, have at most this many characters. */
export const WINDOW = 140;
/** A post no longer than this is its own summary. */
const SUMMARY_LENGTH = 30;
const LEAST_CHINESE = { characters: 10, share: 0.25 };

function methodFor(window: string[], wholeLength: number, onlyHeadline: boolean): Method {
  if (wholeLength === 0) return 'skipped';
  if (onlyHeadline || wholeLength <= SUMMARY_LENGTH) return 'verbatim';
  const chinese = window.join('').match(/\p{Script=Han}/gu)?.length ?? 0;
  return chinese < Math.max(LEAST_CHINESE.characters, LEAST_CHINESE.share * window.length)
    ? 'skipped'
    : 'lccn';
}

export function preparePost(text: string, segmenters: Segmenter[]): PreparedPost {
  const cleaned = cleanPost(text);
  const window = [...cleaned.text].slice(0, readingWindow(cleaned.text, WINDOW));
  return {
    method: methodFor(window, cleaned.offsets.length, cleaned.onlyHeadline),
    headline: cleaned.headline,
    hashtags: cleaned.hashtags,
    // Posts with nothing left after cleaning are not copies of each other.
    fingerprint: createHash('sha256')
      .update(cleaned.text || text)
      .digest('hex')
      .slice(0, 32),
    lattice: buildLattice(window.join(''), segmenters),
    offsets: cleaned.offsets.slice(0, window.length),
    segmenters: segmenters.map(({ name }) => name),
  };
}
