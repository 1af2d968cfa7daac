import { searchTerms } from '../search-terms.js';
import type { Filter } from './filter.js';
import { fold, spellingsOf } from './folding.js';
import { Parameters } from './parameters.js';
import type { Query, Term } from './query.js';
import { pairConditions } from './query-conditions.js';

/** More of a word's characters than this hardly narrow the search further. */
const MOST_CHARACTERS = 6;
const MARKS = `(zhaiyao_private.marks(s.text, s.summary, s.title, s.source, s.author, s.kind, s.tone, s.hashtags) collate "C")`;

function termConditions({ type, value }: Term, parameters: Parameters): string[] {
  const hasOneOf = (marks: string[]): string => `${MARKS} && ${parameters.add(marks, 'text[]')}`;
  if (type === 'kind' || type === 'tone') return [hasOneOf([`${type}:${value}`])];
  if (type !== 'text')
    return [`${MARKS} @> array[zhaiyao_private.name_mark('${type}', ${parameters.add(value, 'text')})]`];
  const characters = [...value];
  const isPaired = (at: number): boolean =>
    searchTerms(characters.slice(Math.max(0, at - 1), at + 1).join('')).length > 0 ||
    searchTerms(characters.slice(at, at + 2).join('')).length > 0;
  const alone = characters.filter((one, at) => one !== ' ' && !isPaired(at)).slice(0, MOST_CHARACTERS);
  return [...pairConditions(value, 's', parameters), ...alone.map((one) => hasOneOf(spellingsOf(one)))];
}

function isIndexed(query: Query): boolean {
  if ('parts' in query) return query.parts[query.type === 'and' ? 'some' : 'every'](isIndexed);
  return query.type !== 'not' && termConditions(query, new Parameters()).length > 0;
}

/** The parts of a filter that the index summaries_search knows, as one query. */
function queryOf({ q = [], query, hashtag, kind, tone }: Filter): Query {
  const anyOf = (type: Term['type'], values: string[] = []): Query[] =>
    values.length > 0 ? [{ type: 'or', parts: values.map((value) => ({ type, value })) }] : [];
  return {
    type: 'and',
    parts: [
      ...q.flatMap((word) => anyOf('text', [fold(word)])),
      ...(query ? [query] : []),
      ...anyOf('hashtag', hashtag ? [hashtag] : []),
      ...anyOf('kind', kind),
      ...anyOf('tone', tone),
    ],
  };
}

function conditionOf(query: Query, parameters: Parameters): string {
  if (!('parts' in query)) return `(${termConditions(query as Term, parameters).join(' and ')})`;
  const parts = query.parts.filter(isIndexed).map((part) => conditionOf(part, parameters));
  return `(${parts.join(` ${query.type} `)})`;
}

export const canNarrow = (filter: Filter): boolean => isIndexed(queryOf(filter));

/** Where `canNarrow`: a condition on the row `s` that the index answers, and that every matching newest row meets. */
export const narrowing = (filter: Filter, parameters: Parameters): string =>
  conditionOf(queryOf(filter), parameters);
