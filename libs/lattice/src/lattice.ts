/** Code points [start, end) of a text. */
export type Span = [start: number, end: number];

/** A text with its potential words (Section III-A). Its characters are tokens too, and are not listed. */
export interface Lattice {
  text: string;
  /** Words of two or more characters, ordered by start and then by end. */
  words: Span[];
}

export const MAX_WORD_LENGTH = 8;

export interface Segmenter {
  name: string;
  /** The text's words in order; joined, they are the text. */
  cut(text: string): string[];
  /** The same words with their parts of speech, from a segmenter that knows them. */
  tag?(text: string): TaggedWord[];
}

/** A word's length in code points, and jieba's tag for it, such as `nr` for a person's name. */
export type TaggedWord = [length: number, tag: string];

export const lengthOf = (text: string): number => [...text].length;

/** A span is a potential word when any one segmenter finds it. */
export function buildLattice(text: string, segmenters: Segmenter[]): Lattice {
  const words = new Map<number, Span>();
  for (const segmenter of segmenters) {
    let start = 0;
    for (const word of segmenter.cut(text)) {
      const length = lengthOf(word);
      if (length > 1 && length <= MAX_WORD_LENGTH && !/\s/.test(word)) {
        words.set(start * MAX_WORD_LENGTH + length, [start, start + length]);
      }
      start += length;
    }
  }
  return { text, words: [...words.values()].sort((a, b) => a[0] - b[0] || a[1] - b[1]) };
}

/** Words that, joined, are the text. */
export const tagWords = (text: string, segmenters: Segmenter[]): TaggedWord[] =>
  segmenters.find((segmenter) => segmenter.tag !== undefined)!.tag!(text);

export interface Token {
  text: string;
  start: number;
  end: number;
}

/** The paper's o_1..o_M: every character, so that token i is character i, and then every word. */
export function tokensOf({ text, words }: Lattice): Token[] {
  const characters = [...text];
  return [
    ...characters.map((character, start) => ({ text: character, start, end: start + 1 })),
    ...words.map(([start, end]) => ({ text: characters.slice(start, end).join(''), start, end })),
  ];
}

export const isWord = (token: Token): boolean => token.end - token.start > 1;

export const tokenCount = (lattice: Lattice): number => lengthOf(lattice.text) + lattice.words.length;
