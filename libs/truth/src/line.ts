import type { TaggedWord } from '#lattice';
import type { Excerpt, Passage } from '#posts';

/** What may join a stretch to the one before it. */
export const MARKS = ['', '，', '：'] as const;
export type Mark = (typeof MARKS)[number];

/** Code points [start, end) of a passage's text. The first stretch of a line has no mark. */
export interface Stretch {
  start: number;
  end: number;
  mark: Mark;
}

/** Stretches in the passage's order, which do not overlap. */
export type Line = Stretch[];

export interface TaggedPassage extends Passage {
  tagged: TaggedWord[];
}

/** All of a post that bears on what is true. */
export interface WholePost {
  passages: TaggedPassage[];
  labels: Excerpt[];
}

export const textOf = (line: Line, characters: string[]): string =>
  line.map(({ start, end, mark }) => mark + characters.slice(start, end).join('')).join('');

export const lineLength = (line: Line): number =>
  line.reduce((length, { start, end, mark }) => length + mark.length + end - start, 0);
