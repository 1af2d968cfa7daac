import { createHash } from 'node:crypto';
import { type SegmentedPost, WINDOW } from '#selector';
import { buildLattice, lengthOf, type Segmenter, tagWords } from '#lattice';
import { type CleanedPost, cleanPost, fingerprintText, readingWindow, tellingHeadline } from '#posts';
import { allowsTitle, frameOfWhole } from '#truth';
import type { Method, PostText, PreparedPost } from './types.js';

/** A post no longer than this is its own summary. */
export const SUMMARY_LENGTH = 30;
const LEAST_CHINESE = { characters: 10, share: 0.25 };

export function hasEnoughChinese(text: string): boolean {
  const chinese = text.match(/\p{Script=Han}/gu)?.length ?? 0;
  return chinese >= Math.max(LEAST_CHINESE.characters, LEAST_CHINESE.share * lengthOf(text));
}

export function methodFor({ text, offsets, onlyHeadline }: CleanedPost): Method {
  if (offsets.length === 0) return 'skipped';
  if (onlyHeadline || offsets.length <= SUMMARY_LENGTH) return 'verbatim';
  return hasEnoughChinese([...text].slice(0, readingWindow(text, WINDOW)).join('')) ? 'lccn' : 'skipped';
}

function segmented(
  { passages, labels, main }: CleanedPost,
  segmenters: Segmenter[],
  brought?: string,
): SegmentedPost {
  // A headline that the post brought stands nowhere in its text.
  const headline = brought ? { text: brought, offsets: Array<number>(lengthOf(brought)).fill(-1) } : null;
  return {
    main,
    labels,
    passages: passages.map((passage, place) => ({
      ...passage,
      headline: passage.headline ?? (place === main ? headline : null),
      words: buildLattice(passage.text, segmenters).words,
      tagged: tagWords(passage.text, segmenters),
    })),
  };
}

/** The headline is lost where a comment or a label calls it false or unconfirmed, and is a title only if it is sound. */
function headlineAndTitle(
  whole: SegmentedPost,
  headline: string | null,
): Pick<PreparedPost, 'headline' | 'title'> {
  if (!headline || frameOfWhole(whole, whole.main, headline)) return { headline: null, title: null };
  const telling = tellingHeadline(headline);
  return { headline, title: telling && allowsTitle(whole, whole.main, telling) ? telling : null };
}

export function preparePost(post: PostText, segmenters: Segmenter[]): PreparedPost {
  const cleaned = cleanPost(post.text);
  const brought = post.headline && post.headline !== cleaned.headline ? post.headline : undefined;
  const whole = segmented(cleaned, segmenters, brought);
  const length = readingWindow(cleaned.text, WINDOW);
  const text = [...cleaned.text].slice(0, length).join('');
  return {
    method: methodFor(cleaned),
    ...headlineAndTitle(whole, brought ?? cleaned.headline),
    hashtags: cleaned.hashtags,
    fingerprint: createHash('sha256')
      .update(fingerprintText(cleaned, post.text) + (brought ? `\n${brought}` : ''))
      .digest('hex')
      .slice(0, 32),
    lattice: cleaned.onlyHeadline
      ? buildLattice(text, segmenters)
      : { text, words: whole.passages[whole.main].words.filter(([, end]) => end <= length) },
    offsets: cleaned.offsets.slice(0, length),
    segmenters: segmenters.map(({ name }) => name),
    frame: frameOfWhole(whole, whole.main, text),
    cut: length < cleaned.offsets.length,
    tagged: cleaned.onlyHeadline ? tagWords(text, segmenters) : undefined,
    whole,
  };
}
