import { type Line, lineLength } from './line.js';
import { hasLetter, subjectOf } from './text/grammar.js';
import type { Clause, Prose } from './text/prose.js';
import { type Span, span } from './text/span.js';

/** More clauses than this add nothing to choose from, and would cost in proportion. */
const MOST_CLAUSES = 24;
const MOST_CUTS = 40;
const IDEAL_LENGTH = 24;

const FILLER =
  /[\d\P{L}年月日号时点分]|[今昨前近][天晚早期]?|当地时间|[上下中]午|据|网友|记者|反映|表示|获悉|报道|消息/gu;

/** 8月14日 or 近日，网友反映: true, and of no use. */
export const isStub = (text: string): boolean => text.replace(FILLER, '').length < 3;

/** The clauses of a range that have letters, cut to it. */
export function clausesIn(prose: Prose, { start, end }: Span): Clause[] {
  const clauses: Clause[] = [];
  for (let index = prose.clauseAt(start).index; index < prose.clauses.length; index++) {
    const clause = prose.clauses[index];
    if (clause.start >= end || clauses.length === MOST_CLAUSES) break;
    const phrase = prose.phrase(Math.max(start, clause.start), Math.min(end, clause.end));
    if (hasLetter(phrase.text)) clauses.push({ ...clause, ...phrase });
  }
  return clauses;
}

/** Each run of clauses that fits. */
export const runsOf = (clauses: Clause[], maxLength: number): Span[] =>
  clauses.flatMap((first, index) =>
    clauses
      .slice(index)
      .map((last) => span(first.start, last.end))
      .filter(({ start, end }) => end - start <= maxLength),
  );

/** The whole clauses that a line is cut from: its first stretch's, those and the next one, and all that it spans. */
export function clausesAround(prose: Prose, line: Line): Span[] {
  const { start } = prose.clauseAt(line[0].start);
  const [own, last] = [prose.clauseAt(line[0].end - 1), prose.clauseAt(line[line.length - 1].end - 1)];
  const next = prose.clauses.at(own.index + 1);
  const ends = [own, ...(next?.sentence === own.sentence ? [next] : []), last].map(({ end }) => end);
  return ends.flatMap((end) => [span(start, end), span(line[0].start, end)]);
}

/** Parts of clauses between word edges: their beginnings, the longest first, and then their endings. */
export function cutsOf(prose: Prose, clauses: Clause[], maxLength: number): Span[] {
  const cuts = clauses.slice(0, 3).flatMap((clause) => {
    const start = clause.start + clause.text.search(/[\p{L}\p{N}“《「]/u);
    const beginnings = prose
      .wordsIn(start, Math.min(clause.end, start + maxLength))
      .map(({ end }) => span(start, end));
    const endings = prose
      .wordsIn(Math.max(start, clause.end - maxLength), clause.end)
      .map((word) => span(word.start, clause.end));
    const fits = (cut: Span): boolean =>
      cut.start >= start && cut.end <= clause.end && cut.end - cut.start <= maxLength;
    return [...beginnings.reverse(), ...endings].filter(fits);
  });
  return cuts.slice(0, 3 * MOST_CUTS);
}

/** What is left when no rule can be held: the first letters. */
export function firstLetters({ text, start }: Clause, maxLength: number): Line {
  const found = /[\p{L}\p{N}]{1,200}/u.exec(text)!;
  const from = start + found.index;
  return [{ start: from, end: from + Math.min(found[0].length, Math.max(1, maxLength)), mark: '' }];
}

/** News leads with its point, so an early, full sentence with a subject is the best guess. */
export function merit(prose: Prose, line: Line, origin: number): number {
  const [first, last] = [prose.clauseAt(line[0].start), prose.clauseAt(line[line.length - 1].end - 1)];
  const hasSubject = subjectOf(prose, first).length > 0;
  const crossesSentences = first.sentence !== last.sentence;
  return (
    Math.min(lineLength(line), IDEAL_LENGTH) / IDEAL_LENGTH -
    Math.max(0, line[0].start - origin) / 100 +
    (hasSubject ? 0.2 : 0) +
    (last.end === last.sentence.end ? 0.1 : 0) -
    (crossesSentences ? 0.15 : 0) -
    0.15 * (line.length - 1)
  );
}
