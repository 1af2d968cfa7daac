import { GAP } from './gaps.js';

/** These stand in for a hashtag's two marks, so that later patterns can tell them apart. */
export const OPEN = '\x01';
export const CLOSE = '\x02';
/** And this for the only mark of a hashtag as 抖音 writes it, which ends with its word. */
export const LONE = '\x03';

const LETTER = '[\\p{L}\\p{N}_]';
/** A marked hashtag of either kind, for a pattern with the u flag. */
export const TAG = `(?:${OPEN}[^${OPEN}${CLOSE}]{0,64}${CLOSE}|${LONE}${LETTER}{1,30}(?!${LETTER}))`;

const lone = (longest: number): string => `#(?!\\d+(?!${LETTER}))${LETTER}{1,${longest}}`;
const ENDS = `(?!${LETTER}|\\0{0,8}#)`;
/** #暴雨 #北京 #天气 */
const SPACED = `${lone(30)}(?:[^\\S\\n]{1,3}${lone(30)}){1,40}${ENDS}`;
const LINKING = `(?:[和与及的在是对跟了]|携手|联手|搭档|战胜|回应|vs|VS)${LETTER}{0,11}`;
/** #暴雨#北京#天气, but not Weibo's #孙楠#和#那英#合唱, nor the start of its #a#b#c d#. */
const TIGHT = `(?<!\\w)${lone(12)}(?: ?(?!#${LINKING}#)${lone(12)}){2,40}(?=$|[\\s\\0@])(?![^#\\n]{0,64}#)`;
/** Weibo's. The first lookahead spares the likes of 1#楼和2#楼 and C#和F#. */
const PAIRED = `#(?!(?<=\\w#)[^\\w#][^#]{0,8}\\w#)(?!\\0|\\s(?![一-鿿]))(?![^#\\s]{1,30} [^#]{0,64}(?:${SPACED}|(?<=[\\s。！？])${lone(30)}(?:$|[\\s#])))([^#\\n【】]{1,64})#`;
const SINGLE = `(?<![\\w&#])${lone(30)}(?=$|[\\s\\0@】]|\\p{Extended_Pictographic})`;
const HASHTAGS = new RegExp(`(?=#)(?:${SPACED}|${TIGHT}|${PAIRED}|${SINGLE})`, 'gu');
/** Crawlers put each hashtag on a line of its own, even in the middle of a sentence. Not so a list of them. */
const LINE_OF_ITS_OWN = new RegExp(
  `(?<=[^\\s。！？!?】${CLOSE}])\\n(?<!@[^\\s@]{1,30}\\n)(${OPEN}[^${CLOSE}]*${CLOSE})(?!\\n${OPEN})(\\n?)`,
  'g',
);
const AFTER_ANOTHER = new RegExp(`${LONE}(?<=${LONE}${LETTER}{1,30}${LONE})`, 'gu');

export function markHashtags(draft: string): { marked: string; hashtags: string[] } {
  const hashtags = new Set<string>();
  const marked = draft.replace(HASHTAGS, (found: string, paired: string | undefined) => {
    for (const words of paired ? [paired] : found.split('#').slice(1))
      hashtags.add(words.replaceAll(GAP, '').trim());
    return paired ? OPEN + paired + CLOSE : found.replaceAll('#', LONE);
  });
  return { marked, hashtags: [...hashtags] };
}

/** Leaves the words of each hashtag as part of their sentence. */
export function eraseHashtagMarks(marked: string): string {
  return marked
    .replace(LINE_OF_ITS_OWN, (_, tag: string, lineEnd: string) => GAP + tag + GAP.repeat(lineEnd.length))
    .replace(AFTER_ANOTHER, ' ')
    .replaceAll(LONE, GAP)
    .replaceAll(OPEN, GAP)
    .replaceAll(CLOSE, GAP);
}
