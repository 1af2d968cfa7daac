import { type Line, lineLength } from '#truth';
import { coverageOf } from './coverage.js';
import type { Window } from './window.js';

const SENTENCE_END = /[。！？!?；;…]/;
const CLAUSE_END = /[。！？!?；;…，,：: ～~]/;

export type Traits = Record<string, number>;

export function traitsIn(window: Window): (line: Line) => Traits {
  const characters = [...window.lattice.text];
  const coverage = coverageOf(window.hint);
  const tags = window.tagged.flatMap(([length, tag]) => Array<string>(length).fill(tag));
  const inWord = new Uint8Array(characters.length + 1);
  let at = 0;
  for (const [length] of window.tagged) inWord.fill(1, at + 1, (at += length));
  const near = (pattern: RegExp, place: number): boolean =>
    place === 0 || place === characters.length || pattern.test(characters[place - 1] + characters[place]);
  const isNominal = (place: number): boolean => /^(n|j|eng|m|q|vn|b)/.test(tags[place] ?? '');

  return (line) => {
    const [{ start }, { end }] = [line[0], line.at(-1)!];
    const text = line
      .map((stretch) => stretch.mark + characters.slice(stretch.start, stretch.end).join(''))
      .join('');
    const cuts = line.flatMap((stretch) => [stretch.start, stretch.end]);
    const count = (places: number[], holds: (place: number) => boolean): number =>
      places.filter(holds).length;
    const span = characters.slice(start, end - 1).join('');
    const lastSentence = span.length - Math.max(...[...'。！？!?'].map((mark) => span.lastIndexOf(mark)));
    const sentences = span.match(/[。！？!?]+/g)?.length ?? 0;
    return {
      length: lineLength(line),
      short: Math.max(0, 20 - lineLength(line)),
      coverage: coverage(text),
      stretches: line.length - 1,
      startsInClause: Number(!near(CLAUSE_END, start)),
      startsInSentence: Number(!near(SENTENCE_END, start)),
      startsInPhrase: Number(isNominal(start - 1) && isNominal(start)),
      startsAfterVerb: Number(/^[vp]$|^u/.test(tags[start - 1] ?? '')),
      startsWithVerb: Number(/^(v|d|c|p)$/.test(tags[start])),
      startsWithPronoun: Number(tags[start] === 'r'),
      startsLate: Number(/[。！？!?]/.test(characters.slice(0, start).join(''))),
      endsInClause: Number(!near(CLAUSE_END, end) && !/[”）)》]/.test(characters[end])),
      endsInSentence: Number(!near(SENTENCE_END, end)),
      endsWithNoun: Number(isNominal(end - 1)),
      innerCuts: count(cuts.slice(1, -1), (place) => !near(CLAUSE_END, place)),
      splitWords: count(cuts, (place) => inWord[place] === 1),
      splitLists: count(cuts, (place) => characters[place] === '、' || characters[place - 1] === '、'),
      sentences: Math.min(2, sentences),
      dangles: Number(sentences > 0 && !near(SENTENCE_END, end) && lastSentence < 30),
      fullStop: Number(/[。！？!?]./.test(text)),
      symbols: Number(/[@ ①-⑩↓→]/.test(text)),
      named: Number(
        line.some((stretch) => tags.slice(stretch.start, stretch.end).some((tag) => /^n[rstz]|^j/.test(tag))),
      ),
      digits: Number(/\d/.test(text)),
    };
  };
}
