import { trimEdges } from './edges.js';
import type { Excerpt, Range, Reader } from './gaps.js';
import { findHeading } from './headline.js';
import { isTrivial } from './substance.js';
import type { Passage } from './types.js';

/** Where a repost starts to quote: Weibo's own mark, RSSHub's or weiboSpider's. */
const QUOTE =
  /(?:\/\/|- 转发)\s?@[^\s:：/@，。]{1,30}\s?[:：]?|(?:原始用户[:：][^\n]{0,40}\n|(?<!\S))转发内容[:：]/g;

/** The author's own comment, then what it quotes. */
export function passageRanges(marked: string): Range[] {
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

export const hasWords = ({ text }: Excerpt): boolean => /[\p{L}\p{N}]/u.test(text);

export function readPassage(
  marked: string,
  range: Range,
  read: Reader,
): { passage: Passage; labels: Excerpt[] } {
  const quoted = range.start > 0;
  const heading = findHeading(marked, range);
  const headline = heading && read(heading.headline);
  if (!heading || !headline?.text) {
    const { body, labels } = trimEdges(marked, range);
    return {
      passage: { ...withoutRepeat(read(body)), headline: null, quoted },
      labels: labels.map(read).filter(hasWords),
    };
  }
  const before = trimEdges(marked, heading.preamble);
  const after = trimEdges(marked, { start: heading.headline.end + 1, end: range.end });
  const labels = [...before.labels, before.body, ...heading.labels, ...after.labels].sort(
    (a, b) => a.start - b.start,
  );
  return {
    passage: { ...withoutEcho(read(after.body), headline), headline, quoted },
    labels: labels.map(read).filter(hasWords),
  };
}
