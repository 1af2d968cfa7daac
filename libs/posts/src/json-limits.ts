// Parsing costs time and memory for each value, and a few bytes make a value, so a limit on bytes is not enough.
export const MAX_JSON_DEPTH = 64;
/** For what is parsed in one piece while others wait: a post, a message or a request. */
export const MAX_JSON_VALUES = 200_000;
/** For a feed or a part of a file, which may wrap thousands of posts. */
export const MAX_DOCUMENT_VALUES = 2_000_000;

export class JsonLimitError extends Error {}

export function checkJsonLimits(depth: number, values: number, maxValues: number): void {
  if (depth > MAX_JSON_DEPTH)
    throw new JsonLimitError(`the JSON is past the limit on nesting, ${MAX_JSON_DEPTH} levels deep`);
  if (values > maxValues)
    throw new JsonLimitError(`the JSON is past the limit of ${maxValues.toLocaleString('en')} values`);
}

/** The index of the quote that closes the string which opens at `start`. */
export function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return at;
}

/**
 * The index of the comma or bracket that follows the value at `start`, or else the text's length.
 * It checks the limits, counting a value for each comma and opening bracket, and builds nothing.
 * Whether the value is valid is for a parser to say.
 */
export function endOfValue(text: string, start: number, maxValues = MAX_JSON_VALUES): number {
  let depth = 0;
  let values = 0;
  for (let at = start; at < text.length; at++) {
    switch (text[at]) {
      case '"':
        at = endOfString(text, at);
        break;
      case '[':
      case '{':
        checkJsonLimits(++depth, ++values, maxValues);
        break;
      case ',':
        if (depth === 0) return at;
        checkJsonLimits(depth, ++values, maxValues);
        break;
      case ']':
      case '}':
        if (depth-- === 0) return at;
    }
  }
  return text.length;
}
