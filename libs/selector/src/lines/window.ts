import type { Lattice, TaggedWord } from '#lattice';

/** The part of a post that a selector reads at once. */
export interface Window {
  lattice: Lattice;
  tagged: TaggedWord[];
  /** The author's headline and hashtags. */
  hint: string;
}

/** The tagged words' texts. */
export function wordsOf({ lattice, tagged }: Window): string[] {
  const characters = [...lattice.text];
  let start = 0;
  return tagged.map(([length]) => characters.slice(start, (start += length)).join(''));
}

/** For each place between characters, the two ends included, whether some segmenter cuts there. */
export function wordEdges({ lattice, tagged }: Window): Uint8Array {
  const edges = new Uint8Array([...lattice.text].length + 1);
  let at = 0;
  edges[0] = 1;
  for (const [length] of tagged) edges[(at += length)] = 1;
  for (const [start, end] of lattice.words) edges[start] = edges[end] = 1;
  return edges;
}
