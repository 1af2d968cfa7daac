import type { Breach, Draft } from '../draft.js';
import type { Stretch } from '../line.js';
import { isContent, isNoun, opensPredicate, subjectOf } from '../text/grammar.js';
import { PREPOSITION } from '../text/lexicon.js';
import type { Measures } from '../text/quantities.js';
import { lastOf, span } from '../text/span.js';
import {
  beheadedSubject,
  isKept,
  mutedSpeaker,
  REPORTS,
  strandedPredicate,
  struckPivot,
} from './subjects.js';

/** A figure that only makes sense after the clause before it. */
const RELATIVE =
  /^(?:[并且共均约]|合计|决定)?(?:同比|环比|[较比占涨跌降]|增[长加幅速]|下[降跌滑]|上[涨升]|减少|判处|[被获]判|获刑|处|罚|售价|起售|定价|价格|其中|分别)/;
const DANGLES = new RegExp(`^(?:${PREPOSITION}|[的在于因将]|为了)$`);
const REACH = 30;

/** 3人[死亡、5人]受伤: a number cut from what it counts. */
function orphanedNumber(
  { prose }: Draft,
  left: Stretch,
  right: Stretch,
  measures: Measures,
): Breach | undefined {
  const clause = prose.clauseAt(left.end - 1);
  if ((right.mark && right.start >= clause.end) || left.end >= clause.end) return undefined;
  const item = prose.before(left.end, 8).split('、').at(-1)!;
  const isCounted = measures.in(span(left.end - Math.min(item.length, 3), left.end)).length > 0;
  const gap = span(left.end, right.start);
  const isRivalled =
    right.start < clause.end ? measures.in(gap).length > 0 : measures.in(lastOf(left)).length > 0;
  return isCounted && isRivalled
    ? { rule: 'moved-number', restore: [span(left.end, Math.min(right.start, clause.end))] }
    : undefined;
}

/** A number stays with the clause that says what it counts. */
function movedNumber(draft: Draft, left: Stretch, right: Stretch, measures: Measures): Breach | undefined {
  const { prose } = draft;
  const clause = prose.clauseAt(right.start + (right.start === prose.clauseAt(right.start).end ? 1 : 0));
  const number = measures
    .in(span(right.start, Math.min(clause.end, draft.end)))
    .find((one) => draft.touches(one));
  if (!number) return undefined;
  if (clause.start < left.end) {
    // 营收[10亿元、利润]2亿元
    const rival = measures.in(span(left.end, right.start)).findLast(({ unit }) => unit === number.unit);
    const between = rival && prose.wordsIn(rival.end, number.start).filter(isContent);
    const isBare =
      between?.some((word) => !draft.touches(word)) ||
      (rival && !/[从由]/.test(prose.before(rival.start, 8)) && left.end > rival.start - 2);
    return isBare ? { rule: 'moved-number', restore: [span(left.end, right.start)] } : undefined;
  }
  const previous = prose.clauses[clause.index - 1];
  if (!previous || previous.end <= left.end) return undefined;
  const lead = prose.wordsIn(Math.max(clause.start, number.start - REACH), number.start);
  const isRelative = RELATIVE.test(clause.text);
  const isSelfContained =
    !isRelative &&
    (isKept(draft, subjectOf(prose, clause)) ||
      lead.some((word) => isNoun(word) && draft.keeps(word)) ||
      draft.touches(span(number.end, clause.end)));
  if (isSelfContained) return undefined;
  const hasRival = measures.in(span(left.end, clause.start)).length > 0;
  const losesTopic = previous.start >= left.end && (isRelative || hasRival);
  const losesFigure = previous.start < left.end && hasRival && /^(?:其中|判处|处)/.test(clause.text);
  return losesTopic || losesFigure
    ? { rule: 'moved-number', restore: [span(previous.start, right.start)] }
    : undefined;
}

/** The front of one clause and the back of another, run together as one. */
function splice({ prose }: Draft, left: Stretch, right: Stretch): Breach | undefined {
  const [from, to] = [prose.clauseAt(left.end - 1), prose.clauseAt(right.start)];
  if (from === to || right.mark || left.end >= from.end || right.start >= to.end) return undefined;
  if (opensPredicate(prose.wordAt(right.start))) return undefined;
  const lost = prose.wordsIn(Math.max(to.start, right.start - REACH), right.start);
  return lost.some(isContent) ? { rule: 'splice', restore: [span(left.end, right.start)] } : undefined;
}

/** A mark between two words that stood together parts 原 from 市长, or a number from its noun. */
function intrudingMark({ prose }: Draft, { start, mark }: Stretch): Breach | undefined {
  if (!mark || start >= prose.clauseAt(start).end || REPORTS.test(prose.before(start, 4))) return undefined;
  return { rule: 'splice', restore: [span(start - 1, start + 1)] };
}

/** A preposition or 的 that lost its noun. */
function danglingWord({ prose }: Draft, left: Stretch, right: Stretch): Breach | undefined {
  const { end } = prose.clauseAt(left.end - 1);
  const isParted = right.mark !== '' || right.start >= end;
  return isParted && left.end < end && DANGLES.test(prose.wordAt(left.end - 1).text)
    ? { rule: 'splice', restore: [span(left.end, Math.min(end, right.start))] }
    : undefined;
}

/** What each cut does to the words on its two sides. */
export function checkJoints(draft: Draft, measures: Measures): Breach | undefined {
  for (let index = 1; index < draft.line.length; index++) {
    const [left, right] = [draft.line[index - 1], draft.line[index]];
    const breach =
      left.end === right.start
        ? intrudingMark(draft, right)
        : (danglingWord(draft, left, right) ??
          strandedPredicate(draft, left, right) ??
          beheadedSubject(draft, left, right) ??
          struckPivot(draft, left, right) ??
          mutedSpeaker(draft, left, right) ??
          orphanedNumber(draft, left, right, measures) ??
          movedNumber(draft, left, right, measures) ??
          splice(draft, left, right));
    if (breach) return breach;
  }
  return undefined;
}
