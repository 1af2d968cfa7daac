import { castsDoubt, mayDeny } from './doubt.js';
import { LINK } from './noise.js';
import { isStub, isTrivial, SHORT } from './substance.js';
import type { CleanedPost } from './types.js';

/** The share of a text's pairs of letters that another text has too. */
function overlap(text: string, other: string): number {
  const pairs = [...text.matchAll(/(?=([\p{L}\p{N}]{2}))/gu)].map((found) => found[1]);
  return pairs.filter((pair) => other.includes(pair)).length / Math.max(1, pairs.length);
}

/** Outlets put their own headlines on one story. A headline that only restates a long body makes no new post. */
function restates(headline: string, body: string): boolean {
  if ([castsDoubt, mayDeny].some((holds) => holds(headline) && !holds(body))) return false;
  if (body.includes(headline)) return true;
  const numbers = headline.match(/\d+/g) ?? [];
  return (
    body.length > SHORT &&
    overlap(headline, body) >= 1 / 4 &&
    numbers.every((number) => body.includes(number))
  );
}

/** What the reposters and the labels say against the text. */
function doubtsOf({ text, passages, main, labels }: CleanedPost): string[] {
  const remarks = passages.slice(0, main).map((passage) => (passage.headline?.text ?? '') + passage.text);
  const opening = text.slice(0, 500);
  const isAboutText = (label: string): boolean => label.length <= 6 || overlap(label, opening) > 0;
  const doubting = castsDoubt(text) ? [] : labels.map((label) => label.text).filter(castsDoubt);
  return [...remarks.filter(mayDeny), ...doubting.filter(isAboutText)];
}

/** The text that copies and plain reposts share: the cleaned text, and whatever else makes this post another. */
export function fingerprintText(cleaned: CleanedPost, post: string): string {
  const { text, headline, onlyHeadline } = cleaned;
  // Posts with nothing left after cleaning are not copies of each other.
  if (!text) return post;
  const heading = headline && !restates(headline, text) ? [headline] : [];
  const onlyPoints =
    (headline === null || onlyHeadline) && isStub(text) && (!isTrivial(text) || onlyHeadline);
  const links = onlyPoints ? (post.match(LINK) ?? []) : [];
  return [...doubtsOf(cleaned), ...heading, text, ...links].join('\n');
}
