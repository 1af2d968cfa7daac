import type { Draft } from '../draft.js';
import { isName, isNoun } from '../text/grammar.js';
import { ALLEGATION, DENIAL, HEARSAY, OPINION_VERB, PUNDIT, SPEECH_VERB } from '../text/lexicon.js';
import type { Phrase, Prose, Word } from '../text/prose.js';
import { type Span, span } from '../text/span.js';
import { REACH, type Tie } from './tie.js';

const CLAIMS = new RegExp(`${HEARSAY}|${ALLEGATION}`, 'g');
const UNASSERTED = new RegExp(
  `${HEARSAY}|${ALLEGATION}|${DENIAL}|曝|传|疑|或将|可能|(?:网友|媒体?|消息|报道)[：称]`,
);
const REPORTING_VERBS = new RegExp(`${OPINION_VERB}|${SPEECH_VERB}`, 'g');
const OPINES = new RegExp(`^${OPINION_VERB}`);
const IS_PUNDIT = new RegExp(PUNDIT);
/** What makes reported speech a view, where an official's plain statement needs no speaker. */
const SUBJECTIVE =
  /我(?![国省市县区校院军])|应该|应当|必须|不应|不该|可能|或许|肯定|一定|绝对|太|很|不是|不会|就是|才是/;
/** A clause in which someone else takes the floor. */
const NEW_VOICE = new RegExp(
  `^(?:对此|随后|但|然而|不过|记者|经[核查调]|引[发起])|${SPEECH_VERB}|通报|认为|辟谣|否认|澄清|声明`,
);
const SPEAKER_REACH = 24;

/** What is reported after a marker: the rest of its sentence or quotation, until another voice. */
export function reportAfter(prose: Prose, marker: Span): Span {
  let clause = prose.clauseAt(marker.start);
  const quotation = /^[^“，。]{0,4}[，：:,]?“[^”]{1,200}”/.exec(prose.after(marker.end, 210));
  const first = clause.end - marker.end <= 3 ? clause.index + 1 : clause.index;
  while (clause.end < Math.min(clause.sentence.end, marker.end + REACH)) {
    const next = prose.clauses[clause.index + 1];
    if (next.index > first && NEW_VOICE.test(next.text.slice(0, 40))) break;
    clause = next;
  }
  return span(marker.end, Math.max(clause.end, marker.end + (quotation?.[0].length ?? 0)));
}

/** The rumours and charges of a passage, each with its marker. */
export const claimsOf = (prose: Prose): { marker: Phrase; claim: Span }[] =>
  prose.find(CLAIMS).map((marker) => ({ marker, claim: reportAfter(prose, marker) }));

/** The nouns that name who speaks. For a pronoun or no subject, they are in an earlier clause. */
function speakerOf(prose: Prose, verb: Span): Word[] {
  let clause = prose.clauseAt(verb.start);
  for (let back = 0; back < 4; back++) {
    const end = Math.min(clause.end, verb.start);
    const nouns = prose.wordsIn(Math.max(clause.start, end - SPEAKER_REACH), end).filter(isNoun);
    if (nouns.length > 0 || clause.index === 0) return nouns;
    clause = prose.clauses[clause.index - 1];
  }
  return [];
}

function speakerTies(prose: Prose, verb: Phrase): Tie[] {
  const nouns = speakerOf(prose, verb);
  if (nouns.length === 0) return [];
  const report = reportAfter(prose, verb);
  const clause = prose.clauseAt(nouns[0].start);
  const phrase = prose.phrase(nouns[0].start, nouns[nouns.length - 1].end);
  const isView = OPINES.test(verb.text) || IS_PUNDIT.test(phrase.text);
  const end = clause === prose.clauseAt(verb.start) ? verb.end : phrase.end;
  const head = nouns.findLast(isName) ?? nouns[nouns.length - 1];
  const isNamed = (draft: Draft): boolean => nouns.some(({ text }) => draft.text.includes(text));
  return [
    {
      rule: 'speaker',
      scope: report,
      anchor: phrase,
      unless: (draft) => isNamed(draft) || !(isView || SUBJECTIVE.test(draft.textIn(report))),
      restore: [span(phrase.start, end), span(head.start, end)],
    },
    {
      // Without its verb or a colon, the speaker would become the doer of what was said.
      rule: 'speaker',
      scope: report,
      anchor: verb,
      unless: (draft) => !isView || !draft.touches(phrase) || /[：:称说]|表示|认为/.test(draft.text),
    },
  ];
}

export const sourceTies = (prose: Prose): Tie[] => [
  ...claimsOf(prose).map(({ marker, claim }): Tie => {
    const clause = prose.clauseAt(marker.start);
    const start = marker.start - clause.start <= 4 ? clause.start : marker.start;
    const end = clause.end - marker.end <= 4 ? clause.end : marker.end;
    const unless = (draft: Draft): boolean => draft.says(UNASSERTED);
    return { rule: 'hearsay', scope: claim, anchor: marker, unless, restore: [span(start, end), marker] };
  }),
  ...prose.find(REPORTING_VERBS).flatMap((verb) => speakerTies(prose, verb)),
];
