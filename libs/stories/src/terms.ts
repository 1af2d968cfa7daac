import { cleanPost } from '#posts';
import { hash } from './hash.js';
import { placesOf } from './places.js';

/** A post tells its event in its first lines. */
const READ_CHARACTERS = 200;
const CLEANED_CHARACTERS = 2000;
const MOST_HASHTAGS = 4;
const MOST_KEYS = 32;
/** A Chinese character, or a word or number of another script, with the break before it. */
const UNITS = /([^\p{L}\p{N}]*)(\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}]|(?<=\d)\.(?=\d))+)/gu;

/** What grouping reads of a summary's row. */
export interface PostText {
  text: string;
  title: string;
  hashtags: string[];
  fingerprint: string;
}

export interface PostTerms {
  /** How often the post has each term. The first `inTitle` are its title's. */
  counts: Map<number, number>;
  inTitle: number;
  /** The terms by which it looks for stories: first those of its hashtags and title. */
  keys: number[];
  places: number[];
}

/** Pairs of neighbouring units. They match a name that no dictionary has, however it would be segmented. */
export function pairsOf(text: string): number[] {
  const terms: number[] = [];
  let previous = '';
  for (const [, gap, unit] of text.normalize('NFKC').toLowerCase().matchAll(UNITS)) {
    if (previous && (gap === '' || gap === ' ')) terms.push(hash(`${previous} ${unit}`));
    if (unit.length > 2) terms.push(hash(unit));
    previous = unit;
  }
  return terms;
}

/** The passage that carries the post's point comes first, so that a chain of reposts cannot push it out. */
export function openingOf(text: string): string {
  const { passages, main } = cleanPost(text.slice(0, CLEANED_CHARACTERS));
  return [passages[main], ...passages.filter((_, index) => index !== main)]
    .flatMap(({ headline, text }) => (headline ? [headline.text, text] : [text]))
    .join('\n')
    .slice(0, READ_CHARACTERS);
}

/** Accounts ride on trending tags. So a tag counts if the post's own words bear it out, or bear out none. */
function termsOfHashtags(hashtags: string[], own: Set<number>): number[] {
  const tags = hashtags.slice(0, 2 * MOST_HASHTAGS).map((hashtag) => pairsOf(hashtag.slice(0, 40)));
  const borneOut = tags.filter((pairs) => pairs.some((pair) => own.has(pair)));
  return (borneOut.length > 0 ? borneOut : tags.slice(0, MOST_HASHTAGS)).flat();
}

export function termsOf({ text, title, hashtags, fingerprint }: PostText): PostTerms {
  const opening = openingOf(text);
  const [ofTitle, ofText] = [pairsOf(title.slice(0, READ_CHARACTERS)), pairsOf(opening)];
  const ofHashtags = termsOfHashtags(hashtags, new Set([...ofTitle, ...ofText]));
  const ofCopies = hash(fingerprint);
  const counts = new Map<number, number>();
  for (const term of [...ofTitle, ...ofHashtags, ...ofText, ofCopies])
    counts.set(term, (counts.get(term) ?? 0) + 1);
  const leading = [ofCopies, ...ofHashtags.slice(0, MOST_KEYS / 2), ...ofTitle, ...ofHashtags, ...ofText];
  return {
    counts,
    inTitle: new Set(ofTitle).size,
    keys: [...new Set(leading)].slice(0, MOST_KEYS),
    places: placesOf(`${title}\n${opening}`),
  };
}
