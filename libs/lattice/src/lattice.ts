/** Code points [start, end) of a text. */
export type Span = [start: number, end: number];

/** A text with its potential words (Section III-A). Its characters are tokens too, and are not listed. */
export interface Lattice {
  text: string;
  /** Words of two or more characters, ordered by start and then by end. */
  words: Span[];
}
