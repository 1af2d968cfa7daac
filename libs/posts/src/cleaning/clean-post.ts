import { type Excerpt, joined, readerOf } from './gaps.js';
import { eraseHashtagMarks, markHashtags } from './hashtags.js';
import { eraseNoise } from './noise.js';
import { hasWords, passageRanges, readPassage } from './passages.js';
import { isOnlyHeadline, mainPassage } from './substance.js';
import type { CleanedPost, Passage } from './types.js';

export { isTrivial } from './substance.js';

/** When no passage says anything by itself: the nearest to the original that has words, with its labels put back. */
function lastResort(
  parts: { passage: Passage; labels: Excerpt[] }[],
  untrimmed: Excerpt[],
): { main: number; body: Excerpt } {
  const bodies = parts.map(({ passage, labels }) =>
    passage.headline ? passage : joined([passage, ...labels]),
  );
  const main = bodies.findLastIndex((body, index) => hasWords(parts[index].passage.headline ?? body));
  if (main >= 0) return { main, body: bodies[main] };
  const first = untrimmed.findIndex(hasWords);
  return first >= 0 ? { main: first, body: untrimmed[first] } : { main: 0, body: bodies[0] };
}

/** Only deletes: each character that is kept stands at its offset in the post, and a space for white space or a gap. */
export function cleanPost(post: string): CleanedPost {
  const { marked, hashtags } = markHashtags(eraseNoise(post));
  const read = readerOf(post, eraseHashtagMarks(marked));
  const ranges = passageRanges(marked);
  const parts = ranges.map((range) => readPassage(marked, range, read));
  const passages = parts.map(({ passage }) => passage);

  let main = mainPassage(passages);
  if (main === undefined) {
    const found = lastResort(parts, ranges.map(read));
    main = found.main;
    passages[main] = { ...passages[main], ...found.body };
  }
  const { headline } = passages[main];
  const onlyHeadline = isOnlyHeadline(passages[main]);
  const { text, offsets } = onlyHeadline && headline ? headline : passages[main];
  const labels = parts.flatMap((part) => part.labels);
  return { text, offsets, headline: headline?.text ?? null, onlyHeadline, hashtags, passages, main, labels };
}
