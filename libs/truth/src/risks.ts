import type { Draft } from './draft.js';
import type { Stretch } from './line.js';
import { hasLetter, isAnaphor, isName, openPhraseIn, opensPredicate, subjectOf } from './text/grammar.js';
import { CONNECTIVE, OPINION_VERB, SPEECH_VERB } from './text/lexicon.js';
import type { Clause, Prose, Word } from './text/prose.js';

/** Cuts that break no rule, but that often make a line false or garbled. Each is a count, or 0 and 1. */
export interface Risks {
  /** Stretches that enter a clause after words that govern them: 客机击中[大楼后起火]. */
  lostLeads: number;
  /** Cuts at a 、, which give one of a list what belongs to all. */
  cutLists: number;
  /** Halves of clauses that are joined to another clause. */
  grafts: number;
  /** Clauses after a gap that name no subject, and so take the line's. */
  borrowedSubjects: number;
  /** It opens with a predicate, whose subject came earlier in the sentence. */
  headless: number;
  /** It is quoted or reported speech, and does not say so. */
  lostVoice: number;
  /** It stops just before 但 or 而是. */
  lostContrast: number;
  /** It stops where the sentence goes on with the same subject; 3 if its verb is plainly still to come. */
  unfinished: number;
}

/** A joint between two clauses. */
interface Leap {
  left: Stretch;
  right: Stretch;
  from: Clause;
  to: Clause;
}

const REPORTING = `${SPEECH_VERB}|${OPINION_VERB}|提到|写道|[追提反质询]问|眼[里中]|的说法`;
const REPORTS = new RegExp(REPORTING);
const ATTRIBUTES = new RegExp(`[：:]|${REPORTING}`);
const ENDS_IN_REPORT = new RegExp(`(?:${REPORTING}|显示|获悉|报道|通报|宣布|发现)$`);
const DISPENSABLE = new RegExp(
  `^(?:${CONNECTIVE}|[\\d年月日号时点分]+|一[名位个则家]|第.+届|那么?|有|据悉|截至|[^\\p{L}\\p{N}@“《]+)$`,
  'u',
);
const ENDS_ADVERBIAL = /^(?:[中上下里内后前时]|期间|以来)$/;
const CONTRAST = /^(?:但|却|而是|然而|不过|可是|实则|其实|没想到|不料|竟)/;
const PREDICATE = /^(?:(?:不仅|不|正|其实|无疑)?是|[都就才则便即]|也是|并[不非]|创[了下]|成[为了])/;
const REACH = 60;

const isDispensable = ({ tag, text }: Word): boolean => tag === 't' || tag === 'c' || DISPENSABLE.test(text);

/** A clause may lose its time, its connective, the words that report it, or what only describes its subject. */
function losesLead(prose: Prose, { start }: Stretch): boolean {
  const clause = prose.clauseAt(start);
  const lead = prose.wordsIn(Math.max(clause.start, start - REACH), start);
  const last = lead.findLast((word) => !isDispensable(word));
  if (!last || start >= clause.end || ENDS_IN_REPORT.test(prose.before(last.end, 4))) return false;
  return last.text === '的' ? isName(prose.wordAt(last.start - 1)) : !ENDS_ADVERBIAL.test(last.text);
}

function borrowsSubject(draft: Draft, { right, from, to }: Leap): boolean {
  const subject = subjectOf(draft.prose, to).filter((word) => draft.touches(word));
  const skips = to.index > from.index + 1 || right.start > to.start;
  return skips && (subject.length === 0 || isAnaphor(subject));
}

function isHeadless({ prose, start }: Draft): boolean {
  const clause = prose.clauseAt(start);
  if (!opensPredicate(prose.wordAt(start)) || subjectOf(prose, clause).some((word) => word.start >= start))
    return false;
  const earlier = prose.clauses.slice(Math.max(0, clause.index - 3), clause.index + 1);
  return earlier.some((one) => one.sentence === clause.sentence && subjectOf(prose, one).length > 0);
}

function losesVoice(draft: Draft): boolean {
  const { prose, start } = draft;
  if (ATTRIBUTES.test(draft.text.split('，')[0])) return false;
  const isQuoted = /“[^”]*$|《[^》]*$/.test(prose.before(start, 2 * REACH));
  const { sentence } = prose.clauseAt(start);
  return isQuoted || REPORTS.test(prose.text.slice(Math.max(sentence.start, start - REACH), start));
}

function unfinishedBy(prose: Prose, last: Clause, next?: Clause): number {
  if (next?.sentence !== last.sentence || /[；;]/.test(last.stop)) return 0;
  const words = prose.wordsIn(Math.max(last.start, last.end - REACH), last.end);
  return PREDICATE.test(next.text) || openPhraseIn(words) ? 3 : Number(subjectOf(prose, next).length === 0);
}

export function risksOf(draft: Draft): Risks {
  const { prose, line } = draft;
  const leaps = line
    .slice(1)
    .map((right, index): Leap => {
      const left = line[index];
      return { left, right, from: prose.clauseAt(left.end - 1), to: prose.clauseAt(right.start) };
    })
    .filter(({ from, to }) => from !== to);
  // What a colon joins is for `checkColons`.
  const narrated = leaps.filter(({ right }) => right.mark !== '：');
  const last = prose.clauseAt(draft.end - 1);
  const next = prose.clauses.at(last.index + 1);
  return {
    lostLeads: [line[0], ...leaps.map(({ right }) => right)].filter((one) => losesLead(prose, one)).length,
    cutLists: line.filter(({ start, end }) => prose.text[start - 1] === '、' || prose.text[end] === '、')
      .length,
    grafts: narrated.filter(({ left, from }) => hasLetter(prose.text.slice(left.end, from.end))).length,
    borrowedSubjects: narrated.filter((leap) => borrowsSubject(draft, leap)).length,
    headless: Number(isHeadless(draft)),
    lostVoice: Number(losesVoice(draft)),
    lostContrast: Number(CONTRAST.test(next?.text ?? '')),
    unfinished: unfinishedBy(prose, last, next),
  };
}
