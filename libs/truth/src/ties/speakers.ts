import type { Draft } from '../draft.js';
import { isAgent, isName, isNoun } from '../text/grammar.js';
import { OPINION_VERB, PUNDIT, SPEECH_VERB } from '../text/lexicon.js';
import type { Phrase, Prose, Word } from '../text/prose.js';
import { type Span, span } from '../text/span.js';
import { reportAfter } from './hearsay.js';
import type { Tie } from './tie.js';

const REPORTING_VERBS = new RegExp(`${OPINION_VERB}|${SPEECH_VERB}`, 'g');
const COLONS = /(?<!\d)[：:]/g;
const ATTRIBUTES = new RegExp(`[：:]|${REPORTING_VERBS.source}`);
const OPINES = new RegExp(`^${OPINION_VERB}`);
/** These hedge by themselves, and often have no speaker: 预计明年通车. */
const IMPERSONAL = /^(?:预计|建议|呼吁|提议|担心|担忧|看来|吐槽)/;
const IS_PUNDIT = new RegExp(PUNDIT);
/** What makes reported speech a view, where an official's plain statement needs no speaker. */
const SUBJECTIVE =
  /我(?![国省市县区校院军])|应该|应当|必须|不应|不该|或许|肯定|一定|绝对|太|不是|不会|就是|才是|是[^，。]{0,8}的$|最[好差佳烂]|毫无|完全|根本/;
const PRONOUN = /[他她其]/;
const READER_OR_AUTHOR = /(?:[你我您]们?|大家|小编|个人)[会也还都]?$/;
const REACH = 24;

/** 经济学家何远：… */
const introducesView = (clause: string): boolean =>
  clause.length <= REACH && IS_PUNDIT.test(clause) && !ATTRIBUTES.test(clause);

/** The nouns that name who speaks. After a pronoun, or with no subject, they are in an earlier clause. */
function speakerOf(prose: Prose, verb: Phrase): Word[] {
  if (READER_OR_AUTHOR.test(prose.before(verb.start, 3))) return [];
  let clause = prose.clauseAt(verb.start);
  const looksBack = !IMPERSONAL.test(verb.text) || PRONOUN.test(prose.before(verb.start, 2));
  for (let back = 0; back < 4; back++) {
    const end = Math.min(clause.end, verb.start);
    const words = prose.wordsIn(Math.max(clause.start, end - REACH), end);
    const own = words.slice(words.findLastIndex(({ text }) => text === '”') + 1);
    // 陈默在论坛上表示: the place is not the speaker.
    const adjunct = own.findIndex((word, index) => word.tag === 'p' && own.slice(0, index).some(isAgent));
    const nouns = (adjunct < 0 ? own : own.slice(0, adjunct)).filter(
      (word) => isNoun(word) || IS_PUNDIT.test(word.text),
    );
    if (nouns.length > 0 || clause.index === 0 || !looksBack) return nouns;
    clause = prose.clauses[clause.index - 1];
  }
  return [];
}

/** “…”张三说。 */
function quotationBefore(prose: Prose, verb: Span): Span | undefined {
  if (prose.clauseAt(verb.start).sentence.end > verb.end + 1) return undefined;
  const before = prose.before(verb.start, 160);
  const found = /“[^“”]{1,130}”(?=[^“”。]{1,24}$)/.exec(before);
  const start = verb.start - before.length + (found?.index ?? 0);
  return found ? span(start, start + found[0].length) : undefined;
}

function tiesOf(prose: Prose, verb: Phrase, nouns: Word[], earlier: Word[]): Tie[] {
  if (nouns.length === 0) return [];
  const phrase = prose.phrase(nouns[0].start, nouns[nouns.length - 1].end);
  const isPundit = IS_PUNDIT.test(phrase.text);
  if (IMPERSONAL.test(verb.text) && !isPundit && !nouns.some(isName)) return [];
  const quotation = quotationBefore(prose, verb);
  const report = quotation ?? reportAfter(prose, verb);
  const isView = isPundit || OPINES.test(verb.text);
  const isBeside = prose.clauseAt(phrase.start) === prose.clauseAt(verb.start);
  const names = nouns.filter(
    (word, index) =>
      index === nouns.length - 1 ||
      isName(word) ||
      (word.tag === 'ns' && /[部方军]$/.test(phrase.text)) ||
      IS_PUNDIT.test(word.text),
  );
  const outside = (draft: Draft): string =>
    draft.textIn(span(0, report.start)) + draft.textIn(span(report.end, draft.end));
  const isNamed = (draft: Draft): boolean => names.some(({ text }) => outside(draft).includes(text));
  /** The line has a speaker, and it is someone else. */
  const isMisattributed = (draft: Draft): boolean =>
    isBeside &&
    draft.start < phrase.start &&
    (earlier.some(
      (word) =>
        word.end <= phrase.start &&
        isAgent(word) &&
        draft.touches(word) &&
        !draft.touches(span(word.end, phrase.start)),
    ) ||
      ATTRIBUTES.test(draft.textIn(span(0, phrase.start))) ||
      draft.line.some(({ start, mark }) => mark === '：' && start < report.end));
  const head = names.findLast(isName) ?? names[names.length - 1];
  const ties: Tie[] = [
    {
      rule: 'speaker',
      scope: report,
      anchor: phrase,
      unless: (draft) =>
        isNamed(draft) || !(isView || isMisattributed(draft) || SUBJECTIVE.test(draft.textIn(report))),
      restore: isBeside
        ? [span(phrase.start, verb.end), span(head.start, verb.end)]
        : [prose.clauseAt(phrase.start)],
    },
  ];
  // Without its verb or a colon, the speaker would become the doer of what was said.
  const unless = (draft: Draft): boolean => !draft.touches(phrase) || ATTRIBUTES.test(draft.text);
  return isView && isBeside && !quotation
    ? [...ties, { rule: 'speaker', scope: report, anchor: verb, unless }]
    : ties;
}

/** A view, a forecast or one side's account keeps who gave it. */
export function speakerTies(prose: Prose): Tie[] {
  const colons = prose.find(COLONS).filter(({ start }) => introducesView(prose.clauseAt(start).text));
  const verbs = [...prose.find(REPORTING_VERBS), ...colons].sort((a, b) => a.start - b.start);
  const speakers = verbs.map((verb) => speakerOf(prose, verb));
  return verbs.flatMap((verb, index) => tiesOf(prose, verb, speakers[index], speakers[index - 1] ?? []));
}
