import { rowSchema } from '#contracts';
import { fold } from './folding.js';
import { QueryError, type Term } from './query.js';

type Mark = '(' | ')' | 'and' | 'or' | 'not';
export interface Token {
  meaning: Term | Mark;
  from: number;
  to: number;
}

// A Chinese keyboard alternates “ and ”, whichever is wanted, so either opens and either closes.
const PHRASE = /["“”]([^"“”]*)["“”]|「([^」]*)」/y;
const WORD = /[^\s()"“”「]+/y;
/** `#two words#` only where the second mark cannot open a hashtag of its own, as it does in `#one #two`. */
const HASHTAG = /#(?:([^#\s()]+)#|([^#]*[^#\s(-])#(?![^\s)#])|([^#\s()"“”「]+))/y;
const FIELD = /([a-z]+):(?!\/\/)/y;
const FIELDS = ['author', 'source', 'kind', 'tone'] as const;
const OPERATORS = ['and', 'or', 'not'] as const;
const CHOICES = { kind: rowSchema.shape.kind, tone: rowSchema.shape.tone };

const tidy = (value: string): string => value.trim().replace(/\s+/g, ' ');

/** Splits a query into terms and marks. It reads the folded text, so （ is ( and ＯＲ is or. */
export function tokensOf(text: string): Token[] {
  const folded = fold(text);
  let at = 0;

  function take(pattern: RegExp): string | undefined {
    pattern.lastIndex = at;
    const found = pattern.exec(folded);
    if (!found) return undefined;
    at = pattern.lastIndex;
    return found.slice(1).find((group) => group !== undefined) ?? found[0];
  }

  function phrase(): string | undefined {
    const from = at;
    if (!/["“”「]/.test(folded.charAt(at))) return undefined;
    const value = take(PHRASE);
    if (value === undefined) throw new QueryError('unclosed_quote', text, from, from + 1);
    if (!tidy(value)) throw new QueryError('empty', text, from, at);
    return tidy(value);
  }

  function field(name: string, from: number): Term {
    const type = FIELDS.find((known) => known === name);
    if (!type) throw new QueryError('unknown_field', text, from, at);
    const valueFrom = at;
    const value = phrase() ?? (type === 'author' ? take(WORD)?.replace(/^@/, '') : take(WORD));
    if (!value) throw new QueryError('missing_value', text, from, at);
    if ((type === 'kind' || type === 'tone') && !CHOICES[type].safeParse(value).success)
      throw new QueryError(`unknown_${type}`, text, valueFrom, at);
    return { type, value };
  }

  function meaning(from: number): Token['meaning'] {
    const bracket = take(/[()]/y);
    if (bracket) return bracket as Mark;
    if (take(/-(?=\s)/y)) throw new QueryError('missing_term', text, from, at);
    if (take(/-/y)) return 'not';
    const quoted = phrase();
    if (quoted) return { type: 'text', value: quoted };
    const hashtag = take(HASHTAG);
    if (hashtag) return { type: 'hashtag', value: tidy(hashtag) };
    const name = take(FIELD);
    if (name) return field(name, from);
    const word = take(WORD)!;
    return OPERATORS.find((operator) => operator === word) ?? { type: 'text', value: word };
  }

  const tokens: Token[] = [];
  for (take(/\s+/y); at < folded.length; take(/\s+/y)) {
    const from = at;
    tokens.push({ meaning: meaning(from), from, to: at });
  }
  return tokens;
}
