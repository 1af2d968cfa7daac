import { type Lattice, lengthOf } from '#lattice';
import { SUMMARY_LENGTH } from './prepare-post.js';
import type { SelectedPost } from './types.js';

const CLAUSE_END = /[。！？!?；;，,]/;
/** A shorter post is its own summary, so the network knows none. */
const FEWEST_CHARACTERS = SUMMARY_LENGTH + 1;

/** The window up to the end of the last clause that a line takes words from. What follows hardly moves their scores. */
export function leadOf({ lattice, offsets, lines, selector }: SelectedPost): Lattice {
  // Free writing, and the encoder's keywords, need the whole window.
  if (!lines || selector === 'encoder') return lattice;
  const characters = [...lattice.text];
  const reach = Math.max(
    ...lines.flatMap(({ pieces }) =>
      pieces.map(({ start, text }) => (start === null ? 0 : start + lengthOf(text))),
    ),
  );
  const used = Math.max(FEWEST_CHARACTERS, offsets.findLastIndex((offset) => offset < reach) + 1);
  const pause = characters.findIndex((character, at) => at >= used && CLAUSE_END.test(character));
  if (pause < 0) return lattice;
  return {
    text: characters.slice(0, pause + 1).join(''),
    words: lattice.words.filter(([, end]) => end <= pause + 1),
  };
}
