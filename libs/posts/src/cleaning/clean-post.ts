import { findHeadline, trimEdges } from './edges.js';
import { codePointOffsets, type Excerpt, excerpt, type Range } from './gaps.js';
import { eraseHashtagMarks, markHashtags } from './hashtags.js';
import { eraseNoise } from './noise.js';

export interface CleanedPost extends Excerpt {
  /** The author's leading 【...】. It is not in `text`, unless the post is nothing but it. */
  headline: string | null;
  onlyHeadline: boolean;
  hashtags: string[];
}

type Passage = Omit<CleanedPost, 'hashtags'>;

/** Where a repost starts to quote: Weibo's own mark, RSSHub's or weiboSpider's. */
const QUOTE =
  /(?:\/\/|- 转发)\s?@[^\s:：/@，。]{1,30}\s?[:：]?|(?:原始用户[:：][^\n]{0,40}\n|(?<!\S))转发内容[:：]/g;
const FEWEST_LETTERS = 5;

/** 转发微博, 哈哈哈哈哈, 详情请看↓: too few different letters to say anything. */
export function isTrivial(text: string): boolean {
  const letters = new Set<string>();
  for (const [letter] of text.matchAll(/[\p{L}\p{N}]/gu)) {
    if (letters.add(letter).size >= FEWEST_LETTERS) return false;
  }
  return true;
}

/** The author's own comment, then what it quotes, from the original outwards. */
function passagesOf(marked: string): Range[] {
  const ranges: Range[] = [];
  let start = 0;
  for (const quote of marked.matchAll(QUOTE)) {
    ranges.push({ start, end: quote.index });
    start = quote.index + quote[0].length;
  }
  const [comment, ...quoted] = [...ranges, { start, end: marked.length }];
  return [comment, ...quoted.reverse()];
}

/** A link card at the end often repeats the headline. */
function withoutEcho(body: Excerpt, headline: Excerpt): Excerpt {
  if (isTrivial(headline.text) || !body.text.endsWith(headline.text)) return body;
  const text = body.text.slice(0, -headline.text.length);
  if (!/(?:^|[。！？….↓→）” ])$/.test(text)) return body;
  return { text: text.trimEnd(), offsets: body.offsets.slice(0, [...text.trimEnd()].length) };
}

/** Without a headline, a link card may repeat the whole post. */
function withoutRepeat(body: Excerpt): Excerpt {
  const half = body.text.slice(0, body.text.length >> 1);
  const isTwice = [half + half, `${half} ${half}`].includes(body.text) && !isTrivial(half);
  return isTwice ? { text: half, offsets: body.offsets.slice(0, body.offsets.length >> 1) } : body;
}

function readPassage(marked: string, range: Range, read: (range: Range) => Excerpt): Passage {
  const title = findHeadline(marked, range);
  const headline = title && read(title);
  if (!title || !headline?.text) {
    return { ...withoutRepeat(read(trimEdges(marked, range))), headline: null, onlyHeadline: false };
  }
  const body = withoutEcho(read(trimEdges(marked, { start: title.end + 1, end: range.end })), headline);
  const onlyHeadline = isTrivial(body.text) && body.text.length <= headline.text.length;
  return { ...(onlyHeadline ? headline : body), headline: headline.text, onlyHeadline };
}

/** Only deletes: each character that is kept stands at its offset in the post, white space as a plain space. */
export function cleanPost(post: string): CleanedPost {
  const { marked, hashtags } = markHashtags(eraseNoise(post));
  const draft = eraseHashtagMarks(marked);
  const offsetOf = codePointOffsets(post);
  const read = (range: Range): Excerpt => excerpt(draft, range, offsetOf);

  const ranges = passagesOf(marked);
  const passages = ranges.map((range) => readPassage(marked, range, read));
  const telling = passages.find(({ text }) => !isTrivial(text));
  if (telling) return { ...telling, hashtags };

  // Hashtags are all that there is, or the post is very short.
  const untrimmed = ranges.map((range): Passage => ({ ...read(range), headline: null, onlyHeadline: false }));
  const [comment, ...quoted] = passages;
  const fallback = [...quoted, comment, ...untrimmed].find(({ text }) => /[\p{L}\p{N}]/u.test(text));
  return { ...(fallback ?? comment), hashtags };
}
