import type { Draft } from '../draft.js';
import { HEARSAY, UNCONFIRMED } from '../text/lexicon.js';
import type { Prose } from '../text/prose.js';
import { span } from '../text/span.js';
import { DENIES, type Rebuttal, REPLIES } from './rebuttals.js';
import { REACH, type Tie } from './tie.js';

const DOUBTS = new RegExp(UNCONFIRMED, 'g');
const DOUBTED = new RegExp(`${UNCONFIRMED}|${HEARSAY}|疑|或|可能|称|拟|[预草]案|计划`);

function rebuttalTie(prose: Prose, { claim, marker, isDenial }: Rebuttal): Tie {
  const clause = prose.clauseAt(marker.start);
  const previous = prose.clauseAt(clause.start - 1);
  const withVoice = previous.start >= claim.end && previous.sentence === clause.sentence;
  const withCopula = span(
    marker.start - (/[是系为属]/.test(prose.before(marker.start, 1)) ? 1 : 0),
    marker.end,
  );
  const restore = [clause, span(prose.wordAt(marker.start).start, clause.end)];
  return {
    rule: isDenial ? 'denial' : 'overturned',
    scope: claim,
    anchor: marker,
    // Of the frames, only 辟谣 reads as well as the post's own sentence of denial.
    unless: (draft: Draft) => DENIES.test(draft.text) || draft.frame.includes('辟谣'),
    restore: [
      ...(withVoice ? [span(previous.start, clause.end)] : []),
      // A reply without its voice would read as more of the claim.
      ...(withVoice && !isDenial && REPLIES.test(previous.text) ? [] : restore),
      ...(isDenial ? [withCopula] : []),
    ],
  };
}

export const denialTies = (prose: Prose, rebuttals: Rebuttal[]): Tie[] => [
  ...rebuttals.map((rebuttal) => rebuttalTie(prose, rebuttal)),
  ...prose.find(DOUBTS).map((marker): Tie => {
    const clause = prose.clauseAt(marker.start);
    const scope = span(
      prose.clauseAt(clause.sentence.start - 1).sentence.start,
      /[文帖]中|以下/.test(clause.text) ? clause.end + REACH : clause.start,
    );
    return {
      rule: 'hearsay',
      scope,
      anchor: marker,
      unless: (draft) => draft.says(DOUBTED),
      restore: [clause, marker],
    };
  }),
];
