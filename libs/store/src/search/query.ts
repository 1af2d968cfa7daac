import type { QueryFault } from '#contracts';

export const QUERY_LIMITS = { characters: 500, terms: 50, depth: 10 };

/** What one word, phrase, hashtag or `field:value` asks for. Its value is folded. */
export interface Term {
  type: 'text' | 'hashtag' | 'author' | 'source' | 'kind' | 'tone';
  value: string;
}

export type Query = Term | { type: 'not'; part: Query } | { type: 'and' | 'or'; parts: Query[] };

const REASONS: Record<QueryFault['code'], string> = {
  empty: 'there is nothing to search for',
  too_long: `a query may have ${QUERY_LIMITS.characters} characters`,
  too_many_terms: `a query may have ${QUERY_LIMITS.terms} terms`,
  too_deep: `brackets and minus signs may be nested ${QUERY_LIMITS.depth} deep`,
  bad_character: 'a query may not hold a control character or half a surrogate pair',
  unclosed_quote: 'this quotation mark is never closed',
  unclosed_bracket: 'this bracket is never closed',
  unopened_bracket: 'this bracket closes nothing',
  missing_term: 'this lacks a word to apply to; put it in quotes to search for it',
  missing_value: 'a value must follow the colon, with no space',
  unknown_field: 'the fields are author:, source:, kind: and tone:; put this in quotes to search for it',
  unknown_kind: 'the kinds are news, opinion, advert and chatter',
  unknown_tone: 'the tones are positive, neutral and negative',
};
const MOST_QUOTED = 20;

/** A query that cannot be read. A route that lets it pass answers 400, with the fault in the body. */
export class QueryError extends Error {
  readonly fault: QueryFault;

  /** `from` and `to` count UTF-16 units of `text`. */
  constructor(code: QueryFault['code'], text: string, from: number, to: number) {
    const position = [...text.slice(0, from)].length;
    const marked = [...text.slice(from, to)];
    const quoted = JSON.stringify(marked.slice(0, MOST_QUOTED).join(''));
    super(`query: ${marked.length > 0 ? `${quoted} at character ${position + 1}: ` : ''}${REASONS[code]}`);
    this.fault = { code, position, length: marked.length };
  }
}
