import { castsDoubt } from './doubt.js';
import { matchAt } from './edges.js';
import type { Range } from './gaps.js';
import { CLOSE, LONE, OPEN, TAG } from './hashtags.js';

const SHORT_LABEL = '[（(\\[][^（）()\\[\\]【】]{1,6}[）)\\]]';
const PREAMBLE_PART = new RegExp(
  `${TAG}|${SHORT_LABEL}|[^\\p{L}\\p{N}${OPEN}${LONE}【]|([\\p{L}\\p{N}])`,
  'uy',
);
const BRACKETS = /【([^【】]{1,200})】[\s\0]{0,8}/y;
const LONGEST = { preamble: 300, greeting: 16, label: 6 };

/** After a greeting or a topic's name, brackets are a headline only where they do not read as part of a sentence. */
function standsFree(greeting: string, before: string, words: string, after: string): boolean {
  if (castsDoubt(greeting) || words.length <= LONGEST.label || /^[，。、；的是和与等]/.test(after))
    return false;
  if (!/[一-鿿]/.test(words)) return false;
  return (
    !/[\p{L}\p{N}：:]\s*$/u.test(before) ||
    before.endsWith('\n') ||
    (words.includes(CLOSE) && !/[：:]/.test(before))
  );
}

export interface Heading {
  /** What comes before the first bracket. */
  preamble: Range;
  /** Such as the first of 【网传】【东湖大桥垮塌】. */
  labels: Range[];
  headline: Range;
}

/** The words of a leading 【...】, which only hashtags, symbols, labels and a short greeting may precede. */
export function findHeading(marked: string, range: Range): Heading | undefined {
  const text = marked.slice(range.start, range.end);
  if (!text.includes('【')) return undefined;
  let at = 0;
  let greeting = '';
  for (let part; at < LONGEST.preamble && (part = matchAt(PREAMBLE_PART, text, at)); at += part[0].length) {
    greeting += part[1] ?? '';
  }
  let found = matchAt(BRACKETS, text, at);
  if (!found || greeting.length > LONGEST.greeting) return undefined;
  const wordsOf = ({ index, 1: words }: RegExpExecArray): Range => ({
    start: range.start + index + 1,
    end: range.start + index + 1 + words.length,
  });
  const labels: Range[] = [];
  while (found[1].length <= LONGEST.label) {
    const next = matchAt(BRACKETS, text, found.index + found[0].length);
    if (!next || next[1].length <= found[1].length) break;
    labels.push(wordsOf(found));
    found = next;
  }
  const after = text.charAt(found.index + found[0].length);
  if (greeting && !standsFree(greeting, text.slice(0, at), found[1], after)) return undefined;
  return { preamble: { start: range.start, end: range.start + at }, labels, headline: wordsOf(found) };
}
