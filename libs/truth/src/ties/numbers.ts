import type { Draft } from '../draft.js';
import { hasLetter, isContent, isNoun } from '../text/grammar.js';
import type { Phrase, Prose } from '../text/prose.js';
import type { Quantity } from '../text/quantities.js';
import { span } from '../text/span.js';
import { type Tie, whole } from './tie.js';

const REACH = 24;
/** What changes the meaning of the number after it: a ceiling, a rate, a total, or a level reached. */
const QUALIFIERS =
  /最[高多低少长快]|至少|至多|人均|日均|年均|月均|平均|每(?:平方?米|公[斤里]|小时|[人天日月年周股户吨斤升克桶])|累计|新增|去年同期|上年同期|原价|同比|环比/g;
const DIRECTION =
  /(增[长加]|减少|下[降跌滑调]|上[涨升调]|提[高升]|降低|亏损|盈利|缩[短水]|延长|[涨跌降增减])[了达幅]{0,2}$/;
const RESPECTIVELY = /分别/g;
const CHANGE = /[增涨升降跌减长加少高低调缩扩延][至到]了?$/;

const isBefore = (draft: Draft, position: number): boolean => draft.start < position;

/** The compound noun that a number measures: 体育活动时间 in 体育活动时间不少于2小时. */
function measurandTies(prose: Prose, quantity: Quantity, floor: number): Tie[] {
  // Before a noun, a number counts that noun.
  if (
    quantity.end < prose.clauseAt(quantity.start).end &&
    !/^[、（(的和及]/.test(prose.after(quantity.end, 1))
  )
    return [];
  const words = prose.wordsIn(floor, quantity.start).filter(({ end }) => end <= quantity.start);
  const last = words.findLastIndex(isNoun);
  if (last < 0) return [];
  let first = last;
  while (first > 0 && isNoun(words[first - 1]) && words[last].end - words[first - 1].start <= 6) first--;
  const anchor = span(words[first].start, words[last].end);
  const nouns = words.slice(first, last + 1);
  const unless = (draft: Draft): boolean => nouns.every(({ text }) => draft.text.includes(text));
  return [{ rule: 'measurand', scope: quantity, anchor, unless }];
}

/** Of two like figures, the second needs the words that tell it from the first. */
function contrastTies(prose: Prose, quantity: Quantity, rival: Quantity): Tie[] {
  const clause = prose.clauseAt(quantity.start);
  const rivalContext = prose.before(rival.start, REACH);
  const between = prose.text.slice(rival.end, quantity.start);
  const start = rival.end + Math.max(between.lastIndexOf('；'), between.lastIndexOf(';')) + 1;
  const from = start > rival.end ? start : Math.max(rival.end, clause.start);
  const unless = (draft: Draft): boolean => !isBefore(draft, quantity.start);
  return prose
    .wordsIn(Math.max(from, quantity.start - REACH), quantity.start)
    .filter(
      (word) =>
        word.start >= from &&
        (isContent(word) || /^[tmfsx]/.test(word.tag)) &&
        hasLetter(word.text) &&
        !rivalContext.includes(word.text),
    )
    .map((word) => ({
      rule: 'contrast',
      scope: quantity,
      anchor: word,
      unless,
      restore: [span(word.start, quantity.start)],
    }));
}

/** Rising by a figure, rising to it and rising from it are three things. */
function changeTies(prose: Prose, quantity: Quantity, floor: number, previous?: Quantity): Tie[] {
  const lead = prose.text.slice(floor, quantity.start);
  const ties: Tie[] = [];
  const direction = DIRECTION.exec(lead);
  if (direction) {
    const start = floor + direction.index;
    ties.push({ rule: 'change', scope: quantity, anchor: span(start, start + direction[1].length) });
  }
  const change = CHANGE.exec(lead);
  if (change) {
    const anchor = span(prose.wordAt(floor + change.index).start, quantity.end);
    ties.push({ rule: 'change', scope: quantity, anchor });
    // 从10分钟延长至15分钟: the old figure alone would pass for the new one.
    if (previous && previous.end === floor && /[从由]/.test(prose.before(previous.start, 8))) {
      ties.push({ rule: 'change', scope: previous, anchor });
      const from =
        prose.before(previous.start, 8).search(/[从由][^从由]*$/) + Math.max(0, previous.start - 8);
      ties.push({ rule: 'change', scope: previous, anchor: span(from, from + 1) });
    }
  }
  return ties;
}

function measureTies(prose: Prose, quantity: Quantity, earlier: Quantity[]): Tie[] {
  const clause = prose.clauseAt(quantity.start);
  const previous = earlier.at(-1);
  const floor = Math.max(clause.start, quantity.start - REACH, previous?.end ?? 0);
  const lead = prose.text.slice(floor, quantity.start);
  const ties = measurandTies(prose, quantity, floor);
  for (const { 0: text, index } of lead.matchAll(QUALIFIERS))
    ties.push({
      rule: 'qualifier',
      scope: quantity,
      anchor: span(floor + index, floor + index + text.length),
    });
  ties.push(...changeTies(prose, quantity, floor, previous));
  const rival = earlier.findLast(
    ({ unit, end }) => unit === quantity.unit && quantity.start - end < 2 * REACH,
  );
  // 3人死亡、[15人]受伤
  if (rival && rival.start >= clause.start && quantity.end < clause.end) {
    const scope = span(quantity.end, prose.wordAt(quantity.end).end);
    ties.push({ rule: 'contrast', scope, anchor: quantity, unless: (draft) => !draft.touches(rival) });
  }
  return rival ? [...ties, ...contrastTies(prose, quantity, rival)] : ties;
}

/** Figures that are dealt out to a list need all of it. */
function distributionTies(prose: Prose, marker: Phrase): Tie[] {
  const clause = prose.clauseAt(marker.start);
  const scope = span(marker.end, clause.end);
  if (clause.text.length > 4 * REACH || !/\d/.test(prose.text.slice(scope.start, scope.end))) return [];
  const separator = prose.text.slice(clause.start, marker.start).search(/[、和与及]/);
  const list =
    separator < 0
      ? prose.clauseAt(clause.start - 1)
      : span(clause.start + separator - 1, clause.start + separator + 3);
  return separator >= 0 || marker.start - clause.start <= 2
    ? [{ rule: 'contrast', scope, anchor: list }]
    : [];
}

export function numberTies(prose: Prose, quantities: Quantity[]): Tie[] {
  const measures = quantities.filter(({ isMeasure }) => isMeasure);
  return [
    ...quantities.map((quantity) => whole('number', quantity)),
    ...prose.find(RESPECTIVELY).flatMap((marker) => distributionTies(prose, marker)),
    // 3小时20分, 1米7: but a date may lose its year.
    ...quantities.flatMap((next, index) => {
      const previous = quantities[index - 1];
      return index > 0 && previous.isMeasure && previous.end === next.start
        ? [whole('number', span(previous.start, next.end))]
        : [];
    }),
    ...measures.flatMap((quantity, index) =>
      measureTies(prose, quantity, measures.slice(Math.max(0, index - 4), index)),
    ),
  ];
}
