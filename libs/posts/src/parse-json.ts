import { endOfString, endOfValue, MAX_JSON_VALUES } from './json-limits.js';

/** An integer that a double may round, or one that a spreadsheet has already written as 4.9E+15. */
const LONG_NUMBER = /\d{16}|\d[eE]\+?\d\d/;

export const numberOrDigits = (literal: string): number | string =>
  LONG_NUMBER.test(literal) && !/\.\d{16}/.test(literal) ? literal : Number(literal);

/** For valid JSON only: in other text it could turn a number into a key. */
function quoteLongNumbers(text: string): string {
  const token = /"|-?\d[\d.eE+-]*/g;
  let quoted = '';
  let copied = 0;
  for (let match; (match = token.exec(text));) {
    if (match[0] === '"') token.lastIndex = endOfString(text, match.index) + 1;
    else if (typeof numberOrDigits(match[0]) === 'string') {
      quoted += `${text.slice(copied, match.index)}"${match[0]}"`;
      copied = token.lastIndex;
    }
  }
  return quoted + text.slice(copied);
}

/**
 * As JSON.parse, but a long integer becomes a string of its digits, so that an id keeps every one,
 * and JSON past a limit throws a JsonLimitError before any of it is built.
 */
export function parseJson(text: string, maxValues = MAX_JSON_VALUES): unknown {
  endOfValue(text, 0, maxValues);
  const value: unknown = JSON.parse(text);
  return /[:,[]\s*-?(?:\d{16}|[\d.]{1,20}[eE])/.test(text) ? JSON.parse(quoteLongNumbers(text)) : value;
}
