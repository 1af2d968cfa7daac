import type { Range } from './gaps.js';
import { CLOSE, OPEN } from './hashtags.js';

const BLANK = '[\\s\\0]';
const TAG = `${OPEN}[^${OPEN}${CLOSE}]*${CLOSE}`;
const MENTION = '@[\\w一-鿿·-]{1,30}';
const SENTENCE_END = '[。！？!?…”）)】~～↓→]';
/** After a hashtag, these show that it is the start of a sentence. */
const GOES_ON = '\\n?[，。！？：、；,]|[的了是将已对与和也等吗又被来啦]';
const AFTER_A_BREAK = `(?<=^|${SENTENCE_END}|[${CLOSE}\\0]|(?<![，、：是的友自和与给])\\s|\\p{Extended_Pictographic})`;

const LEADING = new RegExp(
  [`${BLANK}+`, '[:：|｜丨，。]', `${TAG}(?!${GOES_ON})`, `回复${MENTION}[:：]`, '转发理由[:：]'].join('|'),
  'y',
);

const TRAILING_PARTS = [
  `${BLANK}+`,
  '[↓→⬇👇👉]\\ufe0f?',
  `(?<=${BLANK}{2})[.?]`,
  `${AFTER_A_BREAK}(?:${TAG}|(?:${MENTION}){1,12})`,
  // A credit: （新华社）, （总台记者 某某）.
  `${AFTER_A_BREAK}[（(](?=[^（()）]{0,40}?(?:记者|来源|编辑|新闻|央视|(?:[报网社台]|财经|发布|频道|视频)[）)]))[^（()）]{2,50}[）)]`,
  // What introduced a link that is gone.
  `${AFTER_A_BREAK}(?:全文|详情|详见|(?:全文)?链接|(?:相关|此前)(?:视频|报道|新闻))(?:[:：]|(?=[↓→]))`,
  '[↓⬇👇]\\ufe0f?(?:回答|详情|详见|链接)[^。！？，\\n]{0,30}',
  // A link's icon, turned into a letter, and its title.
  `${AFTER_A_BREAK}[O°](?![型形])[一-鿿【“《][^。\\n\\0${OPEN}]{3,60}`,
];
/** A lookbehind matches backwards from where it stands, so the text before the tail is never scanned. */
const TRAILING = new RegExp(`(?<=(${TRAILING_PARTS.join('|')}))`, 'uy');

const HEADLINE = new RegExp(`(?:${TAG}|[^\\p{L}\\p{N}${OPEN}【]){0,40}【([^【】]{1,200})】`, 'uy');

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Narrows a range past the hashtags, mentions and credits that stand free at its ends. */
export function trimEdges(marked: string, range: Range): Range {
  const text = marked.slice(range.start, range.end);
  let start = 0;
  let end = text.length;
  for (let found; (found = matchAt(LEADING, text, start));) start += found[0].length;
  for (let found; end > start && (found = matchAt(TRAILING, text, end));) end -= found[1].length;
  return { start: range.start + start, end: range.start + Math.max(start, end) };
}

/** The words of a leading 【...】, which only hashtags and symbols may precede. */
export function findHeadline(marked: string, range: Range): Range | undefined {
  const found = matchAt(HEADLINE, marked.slice(range.start, range.end), 0);
  if (!found) return undefined;
  const end = range.start + found[0].length - 1;
  return { start: end - found[1].length, end };
}
