import { CALL_TO_CLICK, CALL_TO_SHARE, MORE_NEWS } from './calls.js';
import { castsDoubt } from './doubt.js';
import type { Range } from './gaps.js';
import { CLOSE, LONE, OPEN, TAG } from './hashtags.js';

const BLANK = '[\\s\\0]';
const MARKS = OPEN + CLOSE + LONE;
const MENTION = '@[\\w一-鿿·-]{1,30}';
const SENTENCE_END = '[。！？!?…”）)】~～↓→>]';
/** After a hashtag, these show that it is the start of a sentence. */
const GOES_ON = '\\n?[，。！？：、；,]|[的了是将已对与和也等吗又被来啦]';
const AFTER_A_BREAK = `(?<=^|${SENTENCE_END}|[${CLOSE}\\0]|${LONE}[\\p{L}\\p{N}_]{1,30}(?=${LONE})|(?<![，、：是的友自和与给])\\s|\\p{Extended_Pictographic})`;
const ARROWS = '(?:[↓→⬇👇👉☞]\\ufe0f?|>>){1,4}';
const LINK_TITLE = `[^。\\n\\0${MARKS}]`;
const SHORT_LINE = `[^。！？，\\n\\0${MARKS}]`;

const LEADING = new RegExp(
  [`${BLANK}+`, '[:：|｜丨，。]', `${TAG}(?!${GOES_ON})`, `回复${MENTION}[:：]`, '转发理由[:：]'].join('|'),
  'uy',
);

const TRAILING_PARTS = [
  `${BLANK}+`,
  '(?:[↓→⬇👇👉☞]\\ufe0f?)+|>{2,}',
  `${AFTER_A_BREAK}(?:${TAG}|(?:${MENTION}){1,12})`,
  `(?<=${MORE_NEWS}[:：]${BLANK}{0,3})${TAG}`,
  `(?<![来在是的和与到去给为])${LONE}[\\p{L}\\p{N}_]{1,30}`,
  `${AFTER_A_BREAK}(?:${MORE_NEWS}[:：]?|[（(]${MORE_NEWS}[:：][^（()）]{0,300}[）)])`,
  `(?:${AFTER_A_BREAK}|，)(?:${CALL_TO_SHARE}|${CALL_TO_CLICK})[！!。~～:：]{0,3}`,
  // A link's title, after what pointed to the link.
  `${AFTER_A_BREAK}(?:戳更多|详情|详见|全文|${CALL_TO_CLICK})${ARROWS}${BLANK}{0,40}${LINK_TITLE}{0,60}`,
  `${AFTER_A_BREAK}(?:戳更多|(?:全文|详情请阅读)[:：])${BLANK}{0,40}${LINK_TITLE}{0,60}`,
  `(?<![\\w>]\\s?)>{2,4}${BLANK}{0,40}${SHORT_LINE}{0,30}`,
  '[↓⬇👇]\\ufe0f?(?:回答|详情|详见|链接)[^。！？，\\n]{0,30}',
  `(?<=${BLANK}{2})[.?]|(?<=>>)[；;]{1,3}`,
  // A credit: （新华社）, （总台记者 某某）, 来源：某报.
  `${AFTER_A_BREAK}[（(](?=[^（()）]{0,40}?(?:记者|[来來]源|编[辑导]|新闻|央视|综合|客户端|之声|@|(?:[报网社台]|财经|娱乐|体育|发布|频道|视频) ?[）)]))[^（()）]{2,50}[）)]`,
  `${AFTER_A_BREAK}(?:(?:(?:图片|视频|素材|信息|文章)?来源|编辑|责编|责任编辑|作者|供稿|审核|校对)[:：|｜丨]|via[.:：]?)${BLANK}{0,3}${SHORT_LINE}{1,40}`,
  `(?<=(?:${SENTENCE_END}|${CLOSE}) ?\\n)[一-鿿]{2,6}(?:新闻|[日晚早时]报)`,
  // What introduced a link that is gone.
  `${AFTER_A_BREAK}(?:全文|详情|详见|(?:全文|公示)?链接|(?:相关|此前)(?:视频|报道|新闻))(?:[:：]|(?=[↓→\\0]|$))`,
  // A link's icon, turned into a letter, and its title.
  `${AFTER_A_BREAK}[O°](?![型形])[一-鿿【“《]${LINK_TITLE}{2,60}`,
  `(?:(?<=[一-鿿：])(?<![大小母个的是用和与为])O(?![型形字是和与的表代点])[一-鿿【“《]|(?<=[。！？：])O(?=\\d))[^，。\\n\\0${MARKS}]{8,60}`,
  // The title of a card, on a line of its own below a list of hashtags.
  `(?<=${SENTENCE_END}(?:${BLANK}{0,3}${TAG}){2,12}\\n)(?!${GOES_ON})[^。！，\\n\\0${MARKS}]{1,40}`,
];
/** A lookbehind matches backwards from where it stands, so the text before the tail is never scanned. */
const TRAILING = new RegExp(`(?<=(${TRAILING_PARTS.join('|')}))`, 'uy');

const BRACKETED = '[【（(\\[]([^【】（）()\\[\\]\\n]{1,10})[】）)\\]]';
const LEADING_BRACKET = new RegExp(BRACKETED, 'y');
const TRAILING_BRACKET = new RegExp(`(?<=${BRACKETED})`, 'y');
const IS_TAG = new RegExp(`^${TAG}$`, 'u');

export function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

function labelAt(pattern: RegExp, text: string, index: number): string | undefined {
  const words = matchAt(pattern, text, index)?.[1];
  return words && (castsDoubt(words) || words === '广告') ? words : undefined;
}

/** Narrows a range past what stands free at its ends, and gives those parts of it that carry meaning. */
export function trimEdges(marked: string, range: Range): { body: Range; labels: Range[] } {
  const text = marked.slice(range.start, range.end);
  const within = (start: number, end: number): Range => ({
    start: range.start + start,
    end: range.start + end,
  });
  const leading: Range[] = [];
  const trailing: Range[] = [];
  let start = 0;
  let end = text.length;
  for (;;) {
    const label = labelAt(LEADING_BRACKET, text, start);
    const part = matchAt(LEADING, text, start)?.[0];
    if (label) leading.push(within(start + 1, start + 1 + label.length));
    else if (!part) break;
    else if (IS_TAG.test(part)) leading.push(within(start, start + part.length));
    start += label ? label.length + 2 : part!.length;
  }
  while (end > start) {
    const label = labelAt(TRAILING_BRACKET, text, end);
    const part = matchAt(TRAILING, text, end)?.[1];
    if (label) trailing.push(within(end - 1 - label.length, end - 1));
    else if (!part) break;
    else if (IS_TAG.test(part) || castsDoubt(part))
      trailing.push(within(Math.max(start, end - part.length), end));
    end -= label ? label.length + 2 : part!.length;
  }
  return { body: within(start, Math.max(start, end)), labels: [...leading, ...trailing.reverse()] };
}
