import type { Excerpt } from '#posts';
import type { WholePost } from './line.js';
import { fold } from './text/folding.js';
import { anyOf, HEARSAY, NEGATION, NOT_NEGATED } from './text/lexicon.js';
import { DENIES } from './ties/denials.js';

const DENYING = new RegExp(
  `(?:(?:这|此|该|纯|已|系|为|消息|官方|是|属){0,4})${DENIES.source}|${NOT_NEGATED}(?:这是)?假(?:消息|新闻|的)|^假(?![一-鿿])`,
);
const DOUBTING = new RegExp(
  anyOf('网传 据传 传闻 传言 网曝 据说 未经?证实 尚未证实 待证实 待核实 求证 真假未知 存疑 疑似'),
);
const HEDGING = /(?<![模虚比草])拟(?![人态])|或将|征求意见稿?|有望/;
const DOUBTED = new RegExp(`${DOUBTING.source}|${HEARSAY}|${DENIES.source}|疑|或|可能|[？?]`);
const HEDGED = new RegExp(`${DOUBTED.source}|${HEDGING.source}|计划|预计|草案|将`);
const NEGATED = new RegExp(`${NEGATION}|正常`);
const LONGEST = 10;
/** An excerpt with no more than this besides its marker names no claim of its own. */
const BARE = 6;
const EXCERPT_REACH = 200;

/** What a comment, a label or a headline says of the passage's truth. */
export interface Verdict {
  kind: 'denial' | 'doubt' | 'hedge';
  frame: Excerpt;
  /** The pairs of characters of the claim that it names. Without them it is of the whole passage. */
  claim?: Set<string>;
}

export function pairsOf(text: string): Set<string> {
  const pairs = new Set<string>();
  for (const run of text.match(/[\p{L}\p{N}]{2,}/gu) ?? [])
    for (let end = 2; end <= run.length; end++) pairs.add(run.slice(end - 2, end));
  return pairs;
}

export const sharedPairs = (text: string, pairs: Set<string>): number =>
  [...pairsOf(text)].filter((pair) => pairs.has(pair)).length;

function verdictOf(excerpt: Excerpt, role: 'comment' | 'label' | 'headline'): Verdict[] {
  const characters = [...excerpt.text.slice(0, EXCERPT_REACH)];
  const text = fold(characters.join(''));
  const patterns = { denial: DENYING, doubt: DOUBTING, hedge: HEDGING };
  for (const kind of ['denial', 'doubt', 'hedge'] as const) {
    const found = patterns[kind].exec(text);
    if (!found || (kind === 'hedge' && role === 'comment')) continue;
    const end = found.index + found[0].length;
    const start = Math.max(found.index, end - LONGEST);
    const frame = { text: characters.slice(start, end).join(''), offsets: excerpt.offsets.slice(start, end) };
    const rest = text.slice(0, start) + ' ' + text.slice(end);
    const isBare = role === 'comment' || rest.length <= BARE + 1;
    return [{ kind, frame, claim: isBare ? undefined : pairsOf(kind === 'hedge' ? text.slice(end) : rest) }];
  }
  return [];
}

const RANK = { denial: 0, doubt: 1, hedge: 2 };

/** The strongest first. Only those who quote a passage comment on it. */
export function verdictsOn({ passages, labels }: WholePost, passage: number): Verdict[] {
  const { headline } = passages[passage];
  const comments = passages
    .slice(0, passage)
    .flatMap((comment) => (comment.headline ? [comment.headline, comment] : [comment]));
  return [
    ...comments.slice(0, 20).flatMap((comment) => verdictOf(comment, 'comment')),
    ...labels.slice(0, 20).flatMap((label) => verdictOf(label, 'label')),
    ...(headline ? verdictOf(headline, 'headline') : []),
  ].sort((a, b) => RANK[a.kind] - RANK[b.kind]);
}

/** How a text stands to the denials in its own passage. */
export interface Standing {
  /** The passage rebuts something itself, so some of it is the truth. */
  hasRebuttal: boolean;
  /** The text has some of what the passage rebuts. */
  isRebutted: boolean;
}

function applies({ kind, claim }: Verdict, text: string, { hasRebuttal, isRebutted }: Standing): boolean {
  if ({ denial: DENIES, doubt: DOUBTED, hedge: HEDGED }[kind].test(text)) return false;
  if (kind !== 'hedge' && hasRebuttal) return isRebutted && (!claim || sharedPairs(text, claim) > 0);
  if (!claim) return true;
  return !NEGATED.test(text) && sharedPairs(text, claim) >= Math.min(3, Math.max(1, claim.size / 3));
}

/** The words that must be printed with a folded text. */
export const frameAmong = (verdicts: Verdict[], text: string, standing: Standing): Excerpt | undefined =>
  verdicts.find((verdict) => applies(verdict, text, standing))?.frame;
