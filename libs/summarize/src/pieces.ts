import type { Token } from '#lattice';
import type { PathStep } from '#lccn';
import type { Excerpt } from '#posts';
import type { Line } from '#truth';
import type { Piece } from './types.js';

const added = (text: string): Piece => ({ text, copied: false, start: null });

/** A stretch of the window as pieces of the post: one, unless cleaning took something out of its middle. */
export function copiedPieces(text: string, offsets: number[]): Piece[] {
  const pieces: Piece[] = [];
  [...text].forEach((character, index) => {
    const last = pieces.at(-1);
    // A space may stand for a line break or another kind of space, and so is not the post's own character.
    if (character === ' ') pieces.push(added(character));
    else if (last?.copied && offsets[index] === offsets[index - 1] + 1) last.text += character;
    else pieces.push({ text: character, copied: true, start: offsets[index] });
  });
  return pieces;
}

/** A piece for each copied token, and one for each run of generated characters. */
export function piecesOf(path: PathStep | undefined, tokens: Token[], offsets: number[]): Piece[] {
  if (!path) return [];
  const pieces = piecesOf(path.previous, tokens, offsets);
  const last = pieces.at(-1);
  if (path.copiedFrom >= 0)
    pieces.push(...copiedPieces(path.text, offsets.slice(tokens[path.copiedFrom].start)));
  else if (last && !last.copied) last.text += path.text;
  else pieces.push(added(path.text));
  return pieces;
}

export function stretchPieces(line: Line, characters: string[], offsets: number[]): Piece[] {
  return line.flatMap(({ start, end, mark }) => [
    ...(mark ? [added(mark)] : []),
    ...copiedPieces(characters.slice(start, end).join(''), offsets.slice(start, end)),
  ]);
}

/** With the denial or hedge that the post has elsewhere, on the side where it stands there. */
export function framed(pieces: Piece[], frame?: Excerpt): Piece[] {
  if (!frame) return pieces;
  const [start] = frame.offsets;
  const words = start < 0 ? [added(frame.text)] : copiedPieces(frame.text, frame.offsets);
  const comesFirst = pieces.every((piece) => piece.start === null || start < piece.start);
  return comesFirst ? [...words, added('：'), ...pieces] : [...pieces, added('，'), ...words];
}
