import { parse } from 'lossless-json';

/** An integer that a double may round, or one that a spreadsheet has already written as 4.9E+15. */
const LONG_NUMBER = /\d{16}|\d[eE]\+?\d\d/;

export const numberOrDigits = (literal: string): number | string =>
  LONG_NUMBER.test(literal) && !/\.\d{16}/.test(literal) ? literal : Number(literal);

/** As JSON.parse, but a long integer becomes a string of its digits, so that an id keeps every one. */
export function parseJson(text: string): unknown {
  const value: unknown = JSON.parse(text);
  if (!/[:,[]\s*-?(?:\d{16}|[\d.]{1,20}[eE])/.test(text)) return value;
  return parse(text, null, { parseNumber: numberOrDigits, onDuplicateKey: ({ newValue }) => newValue });
}
