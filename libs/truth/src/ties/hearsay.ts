import type { Draft } from '../draft.js';
import { ALLEGATION, DENIAL, HEARSAY, SPEECH_VERB } from '../text/lexicon.js';
import type { Phrase, Prose } from '../text/prose.js';
import { type Span, span } from '../text/span.js';
import { REACH, type Tie } from './tie.js';

const CLAIMS = new RegExp(`${HEARSAY}|${ALLEGATION}`, 'g');
const UNASSERTED = new RegExp(
  `${HEARSAY}|${ALLEGATION}|${DENIAL}|曝|传|疑|或将|可能|(?:网友|媒体?|消息|报道)[：称]`,
);
/** A clause in which someone else takes the floor. */
const NEW_VOICE = new RegExp(
  `^(?:对此|随后|但|然而|不过|记者|经[核查调]|引[发起])|${SPEECH_VERB}|通报|公告|监控|显示|认为|辟谣|否认|澄清|声明`,
);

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

export interface Claim {
  marker: Phrase;
  claim: Span;
}

/** The rumours and charges of a passage. In 引发质疑 the word is a noun, and marks none. */
export const claimsOf = (prose: Prose): Claim[] =>
  prose
    .find(CLAIMS)
    .filter(
      ({ start, end }) =>
        end < prose.clauseAt(start).end || !/(?:引[发起]|发出|受到|的)$/.test(prose.before(start, 2)),
    )
    .map((marker) => ({ marker, claim: reportAfter(prose, marker) }));

export const hearsayTies = (prose: Prose, claims: Claim[]): Tie[] =>
  claims.map(({ marker, claim }): Tie => {
    const clause = prose.clauseAt(marker.start);
    const start = marker.start - clause.start <= 4 ? clause.start : marker.start;
    const end = clause.end - marker.end <= 4 ? clause.end : marker.end;
    const unless = (draft: Draft): boolean => draft.says(UNASSERTED);
    return { rule: 'hearsay', scope: claim, anchor: marker, unless, restore: [span(start, end), marker] };
  });
