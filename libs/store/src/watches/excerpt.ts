import { fold } from '../search/folding.js';
import type { Query } from '../search/query.js';

/** Characters on each side of the word. */
const REACH = 30;
const SENTENCE = /[^。！？!?；\n【】]+[。！？!?]?/g;

/** The words that a query looks for, and not those that it excludes. */
function wordsOf(query: Query): string[] {
  if ('parts' in query) return query.parts.flatMap(wordsOf);
  return query.type === 'text' || query.type === 'hashtag' ? [query.value] : [];
}

/** The clauses around a word, as far as they fit. A clause that is too long is cut. */
function around(sentence: string, start: number, end: number): string {
  const [before, after] = [[...sentence.slice(0, start)], [...sentence.slice(end)]];
  const lead =
    before.length > REACH
      ? `…${before
          .slice(-REACH)
          .join('')
          .replace(/^.*?[，,#]/s, '')}`
      : before.join('');
  const tail =
    after.length > REACH
      ? `${after
          .slice(0, REACH)
          .join('')
          .replace(/[，,#][^，,#]*$/, '')}…`
      : after.join('');
  return (lead + sentence.slice(start, end) + tail).trim();
}

/** The sentence in which a post matches, unless its title shows why. */
export function excerptOf(query: Query, title: string, text: string): string | null {
  const words = wordsOf(query);
  if (words.some((word) => fold(title).includes(word))) return null;
  for (const [sentence] of text.matchAll(SENTENCE)) {
    const folded = fold(sentence);
    const word = words.find((one) => folded.includes(one));
    if (word) return around(sentence, folded.indexOf(word), folded.indexOf(word) + word.length);
  }
  return null;
}
