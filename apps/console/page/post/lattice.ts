import type { Piece, Preview } from '../../src/answers.js';
import { element } from '../dom.js';

type Lattice = Preview['lattice'];

interface Stretch {
  start: number;
  end: number;
  words: Lattice['words'];
}

/** Stretches of the text that no word crosses the end of, so that lines can wrap between them. */
function stretches(length: number, words: Lattice['words']): Stretch[] {
  const found: Stretch[] = [];
  for (let start = 0; start < length; start = found[found.length - 1].end) {
    const stretch: Stretch = { start, end: start + 1, words: [] };
    for (const word of words) {
      if (word[0] < start || word[0] >= stretch.end) continue;
      stretch.words.push(word);
      stretch.end = Math.max(stretch.end, word[1]);
    }
    found.push(stretch);
  }
  return found;
}

/** The characters that the model read, with an arc under each potential word. */
export function lattice({ text, words, offsets }: Lattice, pieces: Piece[]): HTMLElement {
  const characters = [...text];
  // A piece may be a stretch of several words.
  const isCopied = (start: number, end: number): boolean =>
    pieces.some(
      ({ start: from, text: copy }) =>
        from !== null && from <= offsets[start] && offsets[end - 1] < from + [...copy].length,
    );

  const grids = stretches(characters.length, words).map((stretch) => {
    const cells = characters
      .slice(stretch.start, stretch.end)
      .map((character, at) =>
        element(isCopied(stretch.start + at, stretch.start + at + 1) ? 'span.taken' : 'span', {}, character),
      );
    const shortestFirst = stretch.words.toSorted((a, b) => a[1] - a[0] - (b[1] - b[0]));
    const arcs = shortestFirst.map(([start, end]) => {
      const arc = element(isCopied(start, end) ? 'i.taken' : 'i', {
        title: characters.slice(start, end).join(''),
      });
      arc.style.gridColumn = `${start - stretch.start + 1} / span ${end - start}`;
      if (isCopied(start, end))
        cells
          .slice(start - stretch.start, end - stretch.start)
          .forEach((cell) => cell.classList.add('taken'));
      return arc;
    });
    const grid = element('span.stretch', {}, ...cells, ...arcs);
    grid.style.gridTemplateColumns = `repeat(${cells.length}, auto)`;
    return grid;
  });
  return element('div.lattice', { lang: 'zh' }, ...grids);
}
