import type { Draft } from '../draft.js';
import { isVerb, opensPredicate } from '../text/grammar.js';
import {
  CONCESSION,
  DRAFTED,
  FUTURE,
  INTERROGATIVE,
  NARROW_HEDGE,
  PAST,
  PURPOSE,
  WIDE_HEDGE,
  WISH,
} from '../text/lexicon.js';
import type { Phrase, Prose } from '../text/prose.js';
import { type Span, span } from '../text/span.js';
import { REACH, type Tie } from './tie.js';

const WIDE_HEDGES = new RegExp(WIDE_HEDGE, 'g');
const NARROW_HEDGES = new RegExp(`${NARROW_HEDGE}|${CONCESSION}|${PAST}|${PURPOSE}|既然`, 'g');
const ORS = /或(?![者许将多少])/g;
const FUTURES = new RegExp(FUTURE, 'g');
const WISHES = new RegExp(WISH, 'g');
const INTERROGATIVES = new RegExp(INTERROGATIVE, 'g');
const PROPOSALS = new RegExp(
  `征求(?:社会|公众)?意见稿?|草案|送审稿|提案|议案|演[练习]|备选方案|以下[^。，]{0,6}(?:猜测|预测|传闻|假设)|(?:[还仍尚]在|待)(?:讨论|审议)|听证会?|${DRAFTED}`,
  'g',
);
const PROPOSED =
  /征求.{0,2}意见|听证|猜测|预测|传闻|假设|[提议]案|演[练习]|备选|讨论|审议|草案|送审稿|拟|或将|有望|建议/;
const UNCERTAIN = new RegExp(`${WIDE_HEDGE}|可能|疑|或|计划|${PROPOSED.source}`);
const UNREALIZED = new RegExp(`${UNCERTAIN.source}|将|[明后][天年日]|下[周月]|起`);
const WISHED = new RegExp(`${WISH}|要|须|需|请`);
const ASKS = new RegExp(`${INTERROGATIVE}|[？?吗呢谁哪啥何]|(.)不\\1|什么|多少|多[久大远]`);
/** A sentence that only spells out the one before it. */
const ELABORATES = /^(?:其中|此外|同时|另外|届时|具体|包括|根据|按照|新规|[该这此]|《|方案|办法|意见|草案)/;
const CONTRAST = /^(?:但|然而|不过|可是|目前|截至|此前|结果|后来|最终|没想到|不料)/;

/** To the end of the sentence, or to the clause that turns back to facts. */
export function reachOf(prose: Prose, marker: Span): number {
  const { clauses } = prose;
  let clause = prose.clauseAt(marker.start);
  while (clause.end < Math.min(clause.sentence.end, marker.end + REACH)) {
    if (CONTRAST.test(clauses[clause.index + 1].text)) break;
    clause = clauses[clause.index + 1];
  }
  return clause.end;
}

function hedge(rule: string, marker: Phrase, end: number, equivalent?: RegExp): Tie {
  const unless = equivalent && ((draft: Draft): boolean => draft.says(equivalent));
  return { rule, scope: span(marker.start, end), anchor: marker, unless };
}

/** 考虑关店，并退出东北: the second verb is under the same hedge. */
function coordinatedEnd(prose: Prose, marker: Span): number {
  const clause = prose.clauseAt(marker.start);
  const next = clause.end < clause.sentence.end ? prose.clauses[clause.index + 1] : undefined;
  return next && /^(?:并(?![未没不无非已])|进而|从而|以及|甚至)/.test(next.text) ? next.end : clause.end;
}

/** Before a later clause, the bare marker would seldom read as Chinese. */
function wideHedgeTies(prose: Prose, marker: Phrase): Tie[] {
  const clause = prose.clauseAt(marker.start);
  const own = hedge('hedge', marker, clause.end, UNCERTAIN);
  const restore = [span(marker.start, clause.end), ...(/预计|拟|计划/.test(marker.text) ? [marker] : [])];
  return [own, { ...own, scope: span(clause.end, reachOf(prose, marker)), restore }];
}

/** 希望在大家的支持下，销量突破百万: what is hoped for may come clauses later. */
function wishTies(prose: Prose, marker: Phrase): Tie[] {
  const { end } = prose.clauseAt(marker.start);
  const own = hedge('wish', marker, end, WISHED);
  if (marker.text !== '希望' || marker.end === end) return [own];
  return [own, { ...own, scope: span(end, reachOf(prose, marker)), restore: [span(marker.start, end)] }];
}

/** A proposal's details, in the sentences after it, are still proposals. */
function proposal(prose: Prose, marker: Phrase): Tie {
  let { end } = prose.clauseAt(marker.start).sentence;
  while (end < marker.end + REACH) {
    const next = prose.clauses.at(prose.clauseAt(end).index + 1);
    if (!next || (marker.text === '拟' ? !ELABORATES.test(next.text) : CONTRAST.test(next.text))) break;
    end = next.sentence.end;
  }
  const clause = prose.clauseAt(marker.start);
  return {
    ...hedge('hedge', marker, end, PROPOSED),
    scope: span(clause.end, end),
    restore: marker.text === '拟' ? [clause, span(marker.start, clause.end)] : [clause, marker],
  };
}

/** In news, 或 between a subject and its predicate is "may", and not "or". */
function meansMay(prose: Prose, marker: Phrase): boolean {
  const clause = prose.clauseAt(marker.start);
  if (
    clause.text.length > 40 ||
    marker.start === clause.start ||
    prose.wordsIn(clause.start, marker.start).some(isVerb)
  )
    return false;
  const rest = prose.wordsIn(marker.end, clause.end);
  return !rest.slice(1).some(isVerb) || opensPredicate(rest[0]);
}

function questionTies(prose: Prose): Tie[] {
  const unless = (draft: Draft): boolean => draft.says(ASKS);
  const marked = prose.clauses
    .filter(({ stop, text }) => /^[？?]/.test(stop) && text)
    .map((clause): Tie => {
      // A long question's first words may only name its topic.
      const scope = span(Math.max(clause.start, clause.end - 8), clause.end);
      const mark = span(clause.end, clause.end + 1);
      return { rule: 'question', scope, anchor: mark, unless, restore: [span(scope.start, mark.end)] };
    });
  const worded = prose
    .find(INTERROGATIVES)
    .map((marker) => hedge('question', marker, prose.clauseAt(marker.start).end, ASKS));
  return [...marked, ...worded];
}

export function hedgeTies(prose: Prose): Tie[] {
  const clauseEnd = ({ start }: Span): number => prose.clauseAt(start).end;
  return [
    ...prose.find(WIDE_HEDGES).flatMap((marker) => wideHedgeTies(prose, marker)),
    ...prose.find(NARROW_HEDGES).map((marker) => hedge('hedge', marker, coordinatedEnd(prose, marker))),
    ...prose
      .find(ORS)
      .filter((marker) => meansMay(prose, marker))
      .map((marker) => hedge('hedge', marker, clauseEnd(marker))),
    ...prose.find(PROPOSALS).map((marker) => proposal(prose, marker)),
    ...prose.find(FUTURES).map((marker) => hedge('future', marker, clauseEnd(marker), UNREALIZED)),
    ...prose.find(WISHES).flatMap((marker) => wishTies(prose, marker)),
    ...questionTies(prose),
  ];
}
