import type { Token } from '#lattice';
import type { PathStep } from '#lccn';
import type { Piece } from './types.js';

/** A stretch of the window as pieces of the post: one, unless cleaning took something out of its middle. */
export function copiedPieces(text: string, offsets: number[]): Piece[] {
  const pieces: Piece[] = [];
  [...text].forEach((character, index) => {
    const last = pieces.at(-1);
    // A space may stand for a line break or another kind of space, and so is not the post's own character.
    if (character === ' ') pieces.push({ text: character, copied: false, start: null });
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
  else pieces.push({ text: path.text, copied: false, start: null });
  return pieces;
}
