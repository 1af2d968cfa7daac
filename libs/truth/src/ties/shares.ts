import { isNoun, opensPredicate } from '../text/grammar.js';
import type { Phrase, Prose } from '../text/prose.js';
import type { Measures, Quantity } from '../text/quantities.js';
import { span } from '../text/span.js';
import type { Tie } from './tie.js';

const PARTITIVES = /(?<![大])部分|少数(?!民族)|个别|半数|[大绝]?多数|有些|有的/g;
const AMONG = /其中/g;
const FRACTION = /(?:[%％成]|分之.)[以上下左右]{0,2}$/;
const REACH = 24;

/** 部分航班 is not 航班. */
function partitiveTie(prose: Prose, marker: Phrase): Tie {
  const words = prose.wordsIn(marker.end, Math.min(prose.clauseAt(marker.start).end, marker.end + 8));
  return { rule: 'share', scope: span(marker.end, words.find(isNoun)?.end ?? marker.end), anchor: marker };
}

/** What is said of some of them is not said of all: 三张票，[其中一张]被退回. */
function subsetTie(prose: Prose, marker: Phrase): Tie {
  const clause = prose.clauseAt(marker.end + (marker.end === prose.clauseAt(marker.start).end ? 1 : 0));
  const words = prose.wordsIn(Math.max(marker.end, clause.start), Math.min(clause.end, marker.end + REACH));
  const verb = words.find((word, index) => index > 0 && opensPredicate(word));
  const subset = span(words.at(0)?.start ?? marker.end, verb?.start ?? marker.end);
  const count = words.find(({ tag, end }) => end <= subset.end && /^[mq]/.test(tag));
  return {
    rule: 'share',
    scope: span(subset.end, clause.end),
    anchor: span(marker.start, subset.end),
    unless: (draft) => (count ? draft.keeps(count) : draft.start >= marker.start || draft.touches(subset)),
  };
}

/** 18%的学生 and 65岁以上老人 are not all of them. */
function restrictionTies(prose: Prose, quantity: Quantity): Tie[] {
  const clause = prose.clauseAt(quantity.start);
  const isOfSubject =
    clause.start === quantity.start || /^的(?![速幅增涨跌降股])/.test(prose.after(quantity.end, 2));
  const restricts = (FRACTION.test(quantity.text) && isOfSubject) || /以[上下内]$/.test(quantity.text);
  return restricts ? [{ rule: 'share', scope: span(quantity.end, clause.end), anchor: quantity }] : [];
}

export const shareTies = (prose: Prose, measures: Measures): Tie[] => [
  ...prose.find(PARTITIVES).map((marker) => partitiveTie(prose, marker)),
  ...prose.find(AMONG).map((marker) => subsetTie(prose, marker)),
  ...measures.all.flatMap((quantity) => restrictionTies(prose, quantity)),
];
