import type { Breach, Check, Draft } from '../draft.js';
import type { Stretch } from '../line.js';
import { isAnaphor, isNoun, isVerb, opensPredicate, subjectOf } from '../text/grammar.js';
import { PERSON } from '../text/lexicon.js';
import type { Clause, Word } from '../text/prose.js';
import { type Span, span } from '../text/span.js';

const ENDS_IN_PERSON = new RegExp(`${PERSON}$`);
const CAUSATIVE = /让|使|致|令|要求|帮|请|逼|劝|带|教|发现|看到|看见|称|指/;
const CLAUSES_BACK = 4;

const isKept = (draft: Draft, words: Word[]): boolean =>
  words.some((word) => draft.touches(word) || (word.text.length > 1 && draft.text.includes(word.text)));

/** The subject of a clause, or of the nearest one before it that has one, but no earlier than a position. */
function doerOf({ prose }: Draft, clause: Clause, floor: number): Word[] {
  for (let index = clause.index; index >= 0 && index > clause.index - CLAUSES_BACK; index--) {
    if (prose.clauses[index].start < floor) break;
    const subject = subjectOf(prose, prose.clauses[index]);
    if (subject.length > 0) return subject;
  }
  return [];
}

/** A predicate whose own subject was struck out falls to whatever the line named before it. */
function strandedPredicate(draft: Draft, left: Stretch, right: Stretch): Breach | undefined {
  const { prose } = draft;
  const clause = prose.clauseAt(right.start + (right.start === prose.clauseAt(right.start).end ? 1 : 0));
  if (clause.start < left.end) return undefined;
  const doer = doerOf(draft, clause, left.end);
  if (doer.length === 0 || isAnaphor(doer[0]) || isKept(draft, doer) || doer[0].start > right.start)
    return undefined;
  const subject = span(doer[0].start, doer[doer.length - 1].end);
  const own = prose.clauseAt(subject.start);
  return {
    rule: 'doer',
    restore: own === clause ? [span(subject.start, right.start), subject] : [own, subject],
  };
}

/** Within a clause: 王某[的儿子]被捕, 老板[让员工]下跪. */
function usurpedDeed(draft: Draft, left: Stretch, right: Stretch): Breach | undefined {
  const { prose } = draft;
  if (prose.clauseAt(left.end - 1) !== prose.clauseAt(right.start)) return undefined;
  if (!opensPredicate(prose.wordAt(right.start)) || right.start - left.end > 40) return undefined;
  const struck = prose.wordsIn(left.end, right.start);
  const noun = struck.findLastIndex(isNoun);
  if (noun < 0) return undefined;
  const head = prose.text.slice(left.end, struck[noun].end);
  const isPivot = struck.slice(0, noun).some((word) => isVerb(word) && CAUSATIVE.test(word.text));
  const isHead =
    (ENDS_IN_PERSON.test(head) && !ENDS_IN_PERSON.test(prose.before(left.end, 3))) ||
    (/^的/.test(head) && ENDS_IN_PERSON.test(head));
  if (!isPivot && !isHead) return undefined;
  return { rule: isPivot ? 'pivot' : 'head', restore: [span(left.end, struck[noun].end)] };
}

/** A number stays with the clause that says what it counts. */
function movedNumber(
  draft: Draft,
  left: Stretch,
  right: Stretch,
  measures: (range: Span) => Span[],
): Breach | undefined {
  const { prose } = draft;
  const gap = span(left.end, right.start);
  const clause = prose.clauseAt(right.start);
  const isAcross = clause.start >= left.end;
  const counted = measures(span(left.end - 1, left.end)).length > 0;
  if (
    counted &&
    !right.mark &&
    left.end < prose.clauseAt(left.end - 1).end &&
    (isAcross || measures(gap).length > 0)
  )
    return { rule: 'moved-number', restore: [span(left.end, prose.clauseAt(left.end - 1).end), gap] };
  const number = measures(span(right.start, clause.end)).find((measure) => draft.touches(measure));
  if (!number || !isAcross) return undefined;
  const lead = prose.wordsIn(Math.max(clause.start, number.start - 30), number.start);
  const previous = prose.clauses[clause.index - 1] as Clause | undefined;
  const hasOwnTopic = isKept(draft, subjectOf(prose, clause)) || (lead.length === 0 && !!right.mark);
  if (hasOwnTopic || !previous || previous.start < left.end) return undefined;
  return { rule: 'moved-number', restore: [span(previous.start, right.start)] };
}

/** What each cut does to the words on its two sides. */
export const checkJoints =
  (measures: (range: Span) => Span[]): Check =>
  (draft) => {
    for (let index = 1; index < draft.line.length; index++) {
      const [left, right] = [draft.line[index - 1], draft.line[index]];
      if (left.end === right.start) continue;
      const breach =
        strandedPredicate(draft, left, right) ??
        usurpedDeed(draft, left, right) ??
        movedNumber(draft, left, right, measures);
      if (breach) return breach;
    }
    return undefined;
  };
