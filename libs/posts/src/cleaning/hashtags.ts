import { GAP } from './gaps.js';

/** These stand in for a hashtag's two marks, so that later patterns can tell them apart. */
export const OPEN = '\x01';
export const CLOSE = '\x02';

/** The lookahead spares the likes of 1#楼和2#楼 and C#和F#. */
const HASHTAG = /#(?!(?<=\w#)[^\w#][^#]{0,8}\w#)(?!\0|\s(?![一-鿿]))([^#\n【】]{1,64})#/g;
/** Crawlers put each hashtag on a line of its own, even in the middle of a sentence. Not so a list of them. */
const LINE_OF_ITS_OWN = new RegExp(
  `(?<=[^\\s。！？!?】${CLOSE}])\\n(?<!@[^\\s@]{1,30}\\n)(${OPEN}[^${CLOSE}]*${CLOSE})(?!\\n${OPEN})(\\n?)`,
  'g',
);

export function markHashtags(draft: string): { marked: string; hashtags: string[] } {
  const hashtags = new Set<string>();
  const marked = draft.replace(HASHTAG, (_, words: string) => {
    hashtags.add(words.replaceAll(GAP, '').trim());
    return OPEN + words + CLOSE;
  });
  return { marked, hashtags: [...hashtags] };
}

/** Leaves the words of each hashtag as part of their sentence. */
export function eraseHashtagMarks(marked: string): string {
  return marked
    .replace(LINE_OF_ITS_OWN, (_, tag: string, lineEnd: string) => GAP + tag + GAP.repeat(lineEnd.length))
    .replaceAll(OPEN, GAP)
    .replaceAll(CLOSE, GAP);
}
