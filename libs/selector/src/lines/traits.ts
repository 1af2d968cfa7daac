import { type Line, lineLength, textOf } from '#truth';
import { coverageOf } from './coverage.js';
import type { Window } from './window.js';

const FULL_STOPS = /[。！？!?]+/g;
const SENTENCE_END = /[。！？!?；;…]/;
const CLAUSE_END = /[。！？!?；;…，,：: ～~]/;
/** Mentions, arrows, the numbers of a list's items, and what else parts a post and not a sentence. */
const CLUTTER = /[@①-⑩↓→丨｜|]|""|(?<!\w) | (?!\w)|[^\d\s.](?:\d{1,2}、|\d\.(?!\d))|[。；;]\d[^\d.]/;

/** What can be seen of a line without understanding it. Each is a count, or 0 and 1. */
export interface Traits {
  length: number;
  /** The share of the headline's pairs of characters that it has. */
  coverage: number;
  startsInClause: number;
  startsInSentence: number;
  /** After the window's first sentence. */
  startsLate: number;
  endsInClause: number;
  joints: number;
  /** Cuts between its stretches that are not at a pause. */
  innerCuts: number;
  /** Stretches of different clauses that are joined with no mark. */
  runOns: number;
  splitWords: number;
  /** Full stops that it reaches over. */
  sentences: number;
  clutter: number;
}

export function traitsIn({ lattice, tagged, hint }: Window): (line: Line) => Traits {
  const characters = [...lattice.text];
  const coverage = coverageOf(hint);
  const isInWord = new Uint8Array(characters.length + 1);
  let at = 0;
  for (const [length] of tagged) isInWord.fill(1, at + 1, (at += length));
  const between = (start: number, end: number): string => characters.slice(start, end).join('');
  const isAt = (pause: RegExp, place: number): boolean =>
    place === 0 || place === characters.length || pause.test(between(place - 1, place + 1));

  return (line) => {
    const [{ start }, { end }] = [line[0], line.at(-1)!];
    const text = textOf(line, characters);
    const cuts = line.flatMap((stretch) => [stretch.start, stretch.end]);
    const runOns = line
      .slice(1)
      .filter((next, last) => !next.mark && CLAUSE_END.test(between(line[last].end, next.start)));
    return {
      length: lineLength(line),
      coverage: coverage(text),
      startsInClause: Number(!isAt(CLAUSE_END, start)),
      startsInSentence: Number(!isAt(SENTENCE_END, start)),
      startsLate: Number(between(0, start).search(FULL_STOPS) >= 0),
      endsInClause: Number(!isAt(CLAUSE_END, end) && !/[”）)》]/.test(characters[end])),
      joints: line.length - 1,
      innerCuts: cuts.slice(1, -1).filter((place) => !isAt(CLAUSE_END, place)).length,
      runOns: runOns.length,
      splitWords: cuts.filter((place) => isInWord[place]).length,
      sentences: Math.min(2, between(start, end - 1).match(FULL_STOPS)?.length ?? 0),
      clutter: Number(CLUTTER.test(text)),
    };
  };
}
