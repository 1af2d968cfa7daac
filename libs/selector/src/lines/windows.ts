import { lengthOf, type Span, type TaggedWord } from '#lattice';
import { readingWindow } from '#posts';
import type { TaggedPassage, WholePost } from '#truth';
import type { Window } from './window.js';

/** LCSTS's posts, and so the models', have at most this many characters. */
export const WINDOW = 140;

export interface SegmentedPassage extends TaggedPassage {
  /** The words of its lattice. */
  words: Span[];
}

export interface SegmentedPost extends WholePost {
  passages: SegmentedPassage[];
  /** The passage that is likeliest to carry the post's point. */
  main: number;
}

export interface PlacedWindow extends Window {
  passage: number;
  start: number;
  end: number;
}

/** Windows overlap, so that one starts near the news wherever it lies: a selector expects it early. */
const LEAST_STRIDE = 40;
/** Less than this is no place to look for the news. */
const FEWEST_CHARACTERS = 16;
const SENTENCE_END = /[。！？!?…～~]+[”’」』）)]*\s?|\s/gu;

/** The next window starts with the first sentence past the stride, or else where this one ends. */
function strideOf(text: string): number {
  const end = [...text.matchAll(SENTENCE_END)].find(({ index }) => index >= LEAST_STRIDE);
  return lengthOf(end ? text.slice(0, end.index + end[0].length) : text);
}

function* windowsIn({
  text,
  words,
  tagged,
}: SegmentedPassage): Generator<Omit<PlacedWindow, 'passage' | 'hint'>> {
  const characters = [...text];
  // Both lists are walked once, however long the passage is.
  let [firstWord, firstTagged, taggedAt] = [0, 0, 0];
  for (let start = 0; start < characters.length;) {
    const end = start + readingWindow(characters.slice(start, start + WINDOW + 1).join(''), WINDOW);
    while (words[firstWord]?.[0] < start) firstWord++;
    while (taggedAt + tagged[firstTagged][0] <= start) taggedAt += tagged[firstTagged++][0];
    const [spans, tags]: [Span[], TaggedWord[]] = [[], []];
    for (let word = firstWord; words[word]?.[0] < end; word++)
      if (words[word][1] <= end) spans.push([words[word][0] - start, words[word][1] - start]);
    for (let word = firstTagged, at = taggedAt; at < end; at += tagged[word++][0])
      tags.push([Math.min(at + tagged[word][0], end) - Math.max(at, start), tagged[word][1]]);

    const lattice = { text: characters.slice(start, end).join(''), words: spans };
    yield { lattice, tagged: tags, start, end };
    if (end - start === characters.length) return;
    start += strideOf(lattice.text);
  }
}

/** The first is the start of the main passage. */
export function windowsOf({ passages, main }: SegmentedPost, hint: string): PlacedWindow[] {
  const order = [main, ...[...passages.keys()].filter((passage) => passage !== main)];
  return order
    .flatMap((passage) =>
      Array.from(windowsIn(passages[passage]), (window) => ({ ...window, passage, hint })),
    )
    .filter(
      ({ lattice }, place) =>
        place === 0 || (lattice.text.match(/\p{Script=Han}/gu)?.length ?? 0) >= FEWEST_CHARACTERS,
    );
}
