import { searchTerms } from '../search-terms.js';
import { spellingsOf } from './folding.js';
import type { Parameters } from './parameters.js';
import type { Query, Term } from './query.js';

/** More of a word's pairs than this hardly narrow the search further. */
const MOST_PAIRS = 6;
const SPACES = '[\\s\\u00A0\\u2000-\\u200A\\u2028\\u2029\\u202F\\u3000]+';

const hasOneSpelling = (value: string): boolean => [...value].every((one) => spellingsOf(one).length === 1);

/** Lists each character's spellings, since what lower() and ~* do beyond ASCII depends on the server's locale. */
function patternOf(value: string): string {
  const escaped = (one: string): string => one.replace(/[!-/:-@[-`{-~]/, '\\$&');
  return Array.from(value, (one) =>
    one === ' ' ? SPACES : `[${spellingsOf(one).map(escaped).join('')}]`,
  ).join('');
}

/** Rows keep the search terms of their text in its own width, so each pair is looked up in all its spellings. */
export function pairConditions(value: string, row: string, parameters: Parameters): string[] {
  const characters = [...value];
  const pairs = characters
    .slice(1)
    .map((second, at) =>
      spellingsOf(characters[at]).flatMap((first) =>
        spellingsOf(second).map((other) => searchTerms(first + other).at(-1)),
      ),
    )
    .filter((terms) => !terms.includes(undefined))
    .map((terms) => [...new Set(terms)]);
  const certain = pairs.filter((terms) => terms.length === 1).flat();
  const varying = pairs.filter((terms) => terms.length > 1).slice(0, MOST_PAIRS);
  return [
    ...(certain.length > 0 ? [`${row}.terms @> ${parameters.add(certain, 'integer[]')}`] : []),
    ...varying.map((terms) => `${row}.terms && ${parameters.add(terms, 'integer[]')}`),
  ];
}

function termTest({ type, value }: Term, row: string, parameters: Parameters): string {
  const literal = (): string => parameters.add(value, 'text');
  const equals = (column: string): string =>
    hasOneSpelling(value)
      ? `${column} = ${literal()}`
      : `${column} ~ ${parameters.add(`^${patternOf(value)}$`, 'text')}`;
  if (type === 'kind' || type === 'tone') return `${row}.${type} = ${literal()}`;
  if (type === 'author' || type === 'source') return equals(`${row}.${type}`);
  if (type === 'hashtag') return `exists (select from unnest(${row}.hashtags) tag where ${equals('tag')})`;
  // No query holds a control character, so no phrase runs from one column into the next.
  const words = `concat_ws(chr(1), ${row}.text, ${row}.summary, ${row}.title)`;
  const holds = hasOneSpelling(value)
    ? `strpos(${words}, ${literal()}) > 0`
    : `${words} ~ ${parameters.add(patternOf(value), 'text')}`;
  return `(${[...pairConditions(value, row, parameters), holds].join(' and ')})`;
}

/** Whether a row of zhaiyao_private.summaries, named `row`, matches. For rows that are already in hand. */
export function queryTest(query: Query, row: string, parameters: Parameters): string {
  if (query.type === 'not') return `((${queryTest(query.part, row, parameters)}) is not true)`;
  if (!('parts' in query)) return termTest(query, row, parameters);
  return `(${query.parts.map((part) => queryTest(part, row, parameters)).join(` ${query.type} `)})`;
}
