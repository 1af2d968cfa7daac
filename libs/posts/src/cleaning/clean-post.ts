import { findHeadline, trimEdges } from './edges.js';
import { codePointOffsets, type Excerpt, excerpt, type Range } from './gaps.js';
import { CLOSE, eraseHashtagMarks, markHashtags, OPEN } from './hashtags.js';
import { eraseNoise } from './noise.js';
import type { CleanedPost, Passage } from './types.js';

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

/** The author's own comment, then what it quotes. */
function passagesOf(marked: string): Range[] {
  const ranges: Range[] = [];
  let start = 0;
  for (const quote of marked.matchAll(QUOTE)) {
    ranges.push({ start, end: quote.index });
    start = quote.index + quote[0].length;
  }
  return [...ranges, { start, end: marked.length }];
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

function readPassage(marked: string, range: Range, read: (range: Range) => Excerpt): { passage: Passage; labels: Excerpt[] } {
  const title = findHeadline(marked, range);
  const headline = title && read(title).text ? read(title) : null;
  const body = trimEdges(marked, title && headline ? { start: title.end + 1, end: range.end } : range);
  const kept = title && headline ? [title, body] : [body];
  const labels = [...marked.slice(range.start, range.end).matchAll(new RegExp(`${OPEN}[^${CLOSE}]*${CLOSE}`, 'g'))]
    .map((tag) => ({ start: range.start + tag.index, end: range.start + tag.index + tag[0].length }))
    .filter((tag) => !kept.some(({ start, end }) => tag.start >= start && tag.start < end))
    .map(read);
  const text = headline ? withoutEcho(read(body), headline) : withoutRepeat(read(body));
  return { passage: { ...text, headline, quoted: range.start > 0 }, labels };
}

const isOnlyHeadline = ({ text, headline }: Passage): boolean =>
  headline !== null && isTrivial(text) && text.length <= headline.text.length;
const pointOf = (passage: Passage): Excerpt => (isOnlyHeadline(passage) && passage.headline) || passage;

/** Only deletes: each character that is kept stands at its offset in the post, white space as a plain space. */
export function cleanPost(post: string): CleanedPost {
  const { marked, hashtags } = markHashtags(eraseNoise(post));
  const draft = eraseHashtagMarks(marked);
  const offsetOf = codePointOffsets(post);
  const read = (range: Range): Excerpt => excerpt(draft, range, offsetOf);

  const ranges = passagesOf(marked);
  const parts = ranges.map((range) => readPassage(marked, range, read));
  const passages = parts.map(({ passage }) => passage);
  const quoted = [...passages.keys()].slice(1).reverse();
  const hasWords = ({ text }: Excerpt): boolean => /[\p{L}\p{N}]/u.test(text);
  let main =
    [0, ...quoted].find((index) => !isTrivial(pointOf(passages[index]).text)) ??
    [...quoted, 0].find((index) => hasWords(pointOf(passages[index])));
  if (main === undefined) {
    // Hashtags are all that there is.
    main = [0, ...quoted].find((index) => hasWords(read(ranges[index]))) ?? 0;
    if (hasWords(read(ranges[main]))) passages[main] = { ...passages[main], ...read(ranges[main]) };
  }
  const { text, offsets } = pointOf(passages[main]);
  return {
    text,
    offsets,
    headline: passages[main].headline?.text ?? null,
    onlyHeadline: isOnlyHeadline(passages[main]),
    hashtags,
    passages,
    main,
    labels: parts.flatMap(({ labels }) => labels),
  };
}
