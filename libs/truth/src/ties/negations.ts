import { isVerb } from '../text/grammar.js';
import { FAILURE, NEGATION } from '../text/lexicon.js';
import type { Phrase, Prose } from '../text/prose.js';
import { span } from '../text/span.js';
import { type Tie, whole } from './tie.js';

const NEGATIONS = new RegExp(NEGATION, 'g');
const FAILURES = new RegExp(FAILURE, 'g');
const BANS = /^(?:严禁|禁止|不得|不准)/;
const NOT_AN_ITEM = /[违请否可应要不禁将已]|^[并但而]/;
const NEGATIVE_LETTER = /[不没未无非]/g;
/** 没有证据表明，… negates what follows the comma. */
const TAKES_A_CLAUSE = /(?:表明|显示|证明|意味着|代表|认为|是说|等于)$/;

/** 严禁攀爬，燃放烟花: a ban goes on through the short items after it. */
function listEnd(prose: Prose, negation: Phrase): number {
  let clause = prose.clauseAt(negation.start);
  if (!BANS.test(prose.after(negation.start, 2))) return clause.end;
  while (clause.stop === '，' && clause.end < Math.min(clause.sentence.end, negation.end + 60)) {
    const next = prose.clauses[clause.index + 1];
    if (next.text.length > 6 || NOT_AN_ITEM.test(next.text)) break;
    clause = next;
  }
  return clause.end;
}

function tiesOf(prose: Prose, negation: Phrase): Tie[] {
  const clause = prose.clauseAt(negation.start);
  const word = prose.wordAt(negation.start);
  if (word.tag === 'i' && word.end > negation.end && word.text.length === 4) return [];
  const quoted = /^[^“《（(]{0,12}?[”》）)]/.exec(prose.after(negation.end, 13))?.[0].length ?? Infinity;
  const reach = TAKES_A_CLAUSE.test(prose.before(clause.end, 3))
    ? clause.sentence.end
    : listEnd(prose, negation);
  const end = Math.min(reach, negation.end + quoted);

  const ties: Tie[] = [{ rule: 'negation', scope: span(negation.end, end), anchor: negation, bridges: true }];
  if (negation.end < clause.end) {
    // A negation that lost what it negates would fall on whatever comes next.
    const negated = span(negation.end, prose.wordAt(negation.end).end);
    const isVerbal = negation.text.length > 1 && negation.text !== '没有';
    ties.push({
      rule: 'negation',
      scope: negation,
      anchor: isVerbal ? negation : span(negation.start, negated.end),
    });
    if (isVerbal) {
      const rest = span(negation.end, clause.end);
      ties.push({ rule: 'negation', scope: negation, anchor: rest, unless: (draft) => draft.touches(rest) });
    }
  }
  // 买不到, 管不了
  if (
    /^不[到了起住着下上出动掉成完开]/.test(prose.after(negation.start, 2)) &&
    isVerb(prose.wordAt(negation.start - 1))
  )
    ties.push(whole('negation', span(negation.start - 1, negation.end + 1)));
  return ties;
}

function failureTie(prose: Prose, failure: Phrase): Tie {
  const words = prose.wordsIn(
    Math.max(prose.clauseAt(failure.start).start, failure.start - 20),
    failure.start,
  );
  const attempt = words.find(isVerb) ?? words.at(-1) ?? failure;
  return { rule: 'negation', scope: span(attempt.start, failure.end), anchor: failure };
}

export const negationTies = (prose: Prose): Tie[] => [
  ...prose.find(NEGATIONS).flatMap((negation) => tiesOf(prose, negation)),
  ...prose.find(FAILURES).map((failure) => failureTie(prose, failure)),
  ...prose.find(NEGATIVE_LETTER).map(({ start }) => whole('negation', prose.wordAt(start))),
];
