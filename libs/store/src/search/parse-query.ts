import type { QueryFault } from '#contracts';
import { type Query, QUERY_LIMITS, QueryError } from './query.js';
import { type Token, tokensOf } from './query-tokens.js';

const TO_THE_LIMIT = new RegExp(`^.{0,${QUERY_LIMITS.characters}}`, 'su');
const BAD_CHARACTER = /(?!\s)[\p{Cc}\p{Cs}]/u;

function checkCharacters(text: string): void {
  const allowed = TO_THE_LIMIT.exec(text)![0].length;
  if (allowed < text.length) throw new QueryError('too_long', text, allowed, allowed);
  const bad = text.search(BAD_CHARACTER);
  if (bad >= 0) throw new QueryError('bad_character', text, bad, bad + 1);
}

/**
 * Reads the query language, or throws a QueryError.
 *
 *     any = all { OR all }      all = one { [AND] one }      one = term | "-" one | "(" any ")"
 */
export function parseQuery(text: string): Query {
  checkCharacters(text);
  const tokens = tokensOf(text);
  let at = 0;
  const fault = (code: QueryFault['code'], { from, to }: Pick<Token, 'from' | 'to'>): QueryError =>
    new QueryError(code, text, from, to);
  const next = (): Token['meaning'] | undefined => tokens.at(at)?.meaning;
  const skip = (mark: Token['meaning']): boolean => next() === mark && ++at > 0;
  const joined = (type: 'and' | 'or', parts: Query[]): Query =>
    parts.length > 1 ? { type, parts } : parts[0];

  function any(depth: number): Query {
    const parts = [all(depth)];
    while (skip('or')) parts.push(all(depth));
    return joined('or', parts);
  }

  function all(depth: number): Query {
    const parts = [one(depth)];
    while (skip('and') || (next() && next() !== 'or' && next() !== ')')) parts.push(one(depth));
    return joined('and', parts);
  }

  function one(depth: number): Query {
    const [before, token] = [tokens[at - 1] as Token | undefined, tokens.at(at++)];
    if (!token || token.meaning === ')') {
      if (!before) throw token ? fault('unopened_bracket', token) : fault('empty', { from: 0, to: 0 });
      if (before.meaning !== '(') throw fault('missing_term', before);
      throw token ? fault('empty', { from: before.from, to: token.to }) : fault('unclosed_bracket', before);
    }
    if (typeof token.meaning !== 'string') return token.meaning;
    if (token.meaning === 'and' || token.meaning === 'or') throw fault('missing_term', token);
    if (depth === QUERY_LIMITS.depth) throw fault('too_deep', token);
    if (token.meaning === 'not') return { type: 'not', part: one(depth + 1) };
    const inner = any(depth + 1);
    if (!skip(')')) throw fault('unclosed_bracket', token);
    return inner;
  }

  const surplus = tokens.filter(({ meaning }) => typeof meaning !== 'string').at(QUERY_LIMITS.terms);
  if (surplus) throw fault('too_many_terms', surplus);
  const query = any(0);
  if (at < tokens.length) throw fault('unopened_bracket', tokens[at]);
  return query;
}
