import { fold } from '../search/folding.js';
import type { Query } from '../search/query.js';

const MOST_CHARACTERS = 50;
const SENTENCE = /[^。！？!?；\n【】]+[。！？!?]?/g;

/** The words that a query looks for, and not those that it excludes. */
function wordsOf(query: Query): string[] {
  if ('parts' in query) return query.parts.flatMap(wordsOf);
  return query.type === 'text' || query.type === 'hashtag' ? [query.value] : [];
}

/** The sentence in which a post matches, unless its title shows why. A long one is cut around the word. */
export function excerptOf(query: Query, title: string, text: string): string | null {
  const words = wordsOf(query);
  if (words.some((word) => fold(title).includes(word))) return null;
  for (const [sentence] of text.matchAll(SENTENCE)) {
    const folded = fold(sentence);
    const word = words.find((one) => folded.includes(one));
    if (!word) continue;
    const characters = [...sentence];
    const middle = [...folded.slice(0, folded.indexOf(word) + Math.floor(word.length / 2))].length;
    const start = Math.max(0, Math.min(middle - MOST_CHARACTERS / 2, characters.length - MOST_CHARACTERS));
    const end = start + MOST_CHARACTERS;
    return (
      (start > 0 ? '…' : '') +
      characters.slice(start, end).join('').trim() +
      (end < characters.length ? '…' : '')
    );
  }
  return null;
}
