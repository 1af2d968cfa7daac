import type { Draft } from '../draft.js';
import { anyOf, DENIAL, HEARSAY, NEGATION, NOT_NEGATED, UNCONFIRMED } from '../text/lexicon.js';
import type { Phrase, Prose } from '../text/prose.js';
import { type Span, span } from '../text/span.js';
import { claimsOf } from './sources.js';
import { REACH, type Tie } from './tie.js';

export const DENIES = new RegExp(NOT_NEGATED + DENIAL);
const DENIALS = new RegExp(DENIES, 'g');
const DOUBTS = new RegExp(UNCONFIRMED, 'g');
const DOUBTED = new RegExp(`${UNCONFIRMED}|${HEARSAY}|疑|或|可能|[称：]`);
const RESPONSES =
  /回应|核实|核查|经查|调查[发后，]|查证|求证|澄清|声明|事实上|实际上|实为|实则|其实|真相|原来|然而|(?<![一-鿿])但/g;
const CONTRADICTS = new RegExp(
  `(?!未回|未予|未作|未对|不予|不便|无人接|无法)${NEGATION}|正常|照常|只是|仅是|实为|实际|其实`,
);
const REVERSALS = new RegExp(
  `${anyOf('但 然而 不过 随后 后来 随即 很快 最终 二审 再审 现已 (?<![一-鿿])后')}[^。，]{0,16}?` +
    anyOf('改判 撤回 撤销 收回 叫停 取消 推翻 作废 反悔 改口 驳回 否决 更正 修正为 推迟 终止'),
  'g',
);
/** The clause that a denial stands in may name who denies, and what: 网易辟谣…, …的说法不实. */
const DENIES_WHAT_FOLLOWS = /^(?:否认|辟谣|造谣|谣传|误传|不要[相轻]信|[别勿]轻?信)/;
const REPORTED = /(?:针对|对于|关于|有关)[^。]{4,60}?(?:说法|消息|传闻|传言|报道|视频|信息|一事|言论)/g;

export interface Rebuttal {
  /** What is denied or overturned. */
  claim: Span;
  marker: Phrase;
  isDenial: boolean;
}

/** The claims that start before a position and within reach of it, from a list in the passage's order. */
function claimsBefore(claims: Span[], position: number): Span[] {
  let [low, high] = [0, claims.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (claims[middle].start < position) low = middle + 1;
    else high = middle;
  }
  return claims.slice(Math.max(0, low - 4), low).filter(({ start }) => start > position - REACH);
}

/** Where nothing is marked as a claim, a denial is of all that went before it. */
function deniedBy(prose: Prose, marker: Phrase, claims: Span[]): Span[] {
  const clause = prose.clauseAt(marker.start);
  const previous = prose.clauseAt(clause.start - 1);
  const namesDenier =
    clause.index > 0 && /(?:称|表示|回应|说|通报|核实|核查|声明)$/.test(previous.text.slice(-2));
  const voice = namesDenier ? previous.start : clause.start;
  const marked = claimsBefore(claims, marker.start).map(({ start, end }) =>
    span(
      start,
      Math.min(marker.start, start < voice ? Math.max(end, sentenceEnd(prose, start, voice)) : end),
    ),
  );
  if (DENIES_WHAT_FOLLOWS.test(marker.text) && clause.end - marker.end > 3)
    return [...marked, span(marker.end, clause.end)];
  if (/^(?:谣言|传言)[一二三四五\d]?[：:]/.test(prose.after(marker.start, 4)))
    return [span(marker.end, prose.clauseAt(clause.end + 1).sentence.end)];
  const own = marker.start - clause.start > 6 && !DENIES_WHAT_FOLLOWS.test(marker.text);
  const subject = own ? [span(clause.start, marker.start)] : [];
  if (marked.length > 0) return [...marked, ...subject];
  return [span(Math.max(0, marker.start - REACH), voice), ...subject];
}

const sentenceEnd = (prose: Prose, position: number, limit: number): number =>
  Math.min(limit, prose.clauseAt(position).sentence.end);

/** A reply that contradicts a claim without calling it false: 公司回应称正常推进. */
function contradiction(prose: Prose, response: Phrase, claims: Span[]): Rebuttal[] {
  const found = CONTRADICTS.exec(
    prose.text.slice(response.start, sentenceEnd(prose, response.start, response.end + 40)),
  );
  if (!found) return [];
  const marker = prose.phrase(response.start + found.index, response.start + found.index + found[0].length);
  const { start: voice } = prose.clauseAt(response.start);
  return claimsBefore(claims, voice).map(({ start, end }) => ({
    claim: span(start, Math.min(end, voice)),
    marker,
    isDenial: false,
  }));
}

function reversal(prose: Prose, found: Phrase): Rebuttal {
  const { start } = prose.clauseAt(found.start);
  const claim = span(prose.clauseAt(start - 1).sentence.start, start);
  return { claim, marker: prose.phrase(found.end - 2, found.end), isDenial: false };
}

/** Each claim that the passage goes on to deny or overturn. */
export function rebuttalsOf(prose: Prose): Rebuttal[] {
  const claims = [...claimsOf(prose).map(({ claim }) => claim), ...prose.find(REPORTED)].sort(
    (a, b) => a.start - b.start,
  );
  return [
    ...prose
      .find(DENIALS)
      .flatMap((marker) =>
        deniedBy(prose, marker, claims).map((claim) => ({ claim, marker, isDenial: true })),
      ),
    ...prose.find(RESPONSES).flatMap((response) => contradiction(prose, response, claims)),
    ...prose.find(REVERSALS).map((found) => reversal(prose, found)),
  ];
}

function rebuttalTie(prose: Prose, { claim, marker, isDenial }: Rebuttal): Tie {
  const clause = prose.clauseAt(marker.start);
  const previous = prose.clauseAt(clause.start - 1);
  const withVoice = previous.start >= claim.end && previous.sentence === clause.sentence;
  const restore = [clause, span(prose.wordAt(marker.start).start, clause.end)];
  return {
    rule: isDenial ? 'denial' : 'overturned',
    scope: claim,
    anchor: marker,
    unless: (draft: Draft) => draft.says(DENIES),
    restore: [
      ...(withVoice ? [span(previous.start, clause.end)] : []),
      ...restore,
      ...(isDenial ? [marker] : []),
    ],
  };
}

export const denialTies = (prose: Prose, rebuttals: Rebuttal[]): Tie[] => [
  ...rebuttals.map((rebuttal) => rebuttalTie(prose, rebuttal)),
  ...prose.find(DOUBTS).map((marker): Tie => {
    const clause = prose.clauseAt(marker.start);
    const scope = span(prose.clauseAt(clause.sentence.start - 1).sentence.start, clause.start);
    return {
      rule: 'hearsay',
      scope,
      anchor: marker,
      unless: (draft) => draft.says(DOUBTED),
      restore: [clause, marker],
    };
  }),
];
