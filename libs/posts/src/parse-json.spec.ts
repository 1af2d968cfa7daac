import fc from 'fast-check';
import { expect, it } from 'vitest';
import { endOfValue, JsonLimitError } from './json-limits.js';
import { parseJson } from './parse-json.js';

const LONG = '4987654321098765432';

it('keeps the digits of long numbers, and leaves strings alone', () => {
  const text = String.raw`{"id": ${LONG}, "a\\": [-${LONG},4.9E+15, 0.1234567890123456, 1e3], "b": "\": ${LONG}"}`;
  expect(parseJson(text)).toEqual({
    id: LONG,
    'a\\': [`-${LONG}`, '4.9E+15', 0.1234567890123456, 1000],
    b: `": ${LONG}`,
  });
  expect(() => parseJson(`{"a": 1, ${LONG}: 2}`)).toThrow(SyntaxError);
});

it('finds the end of any value', () => {
  const stringUnit = fc.constantFrom(...'"\\[]{},a');
  fc.assert(
    fc.property(fc.json({ stringUnit }), (json) => endOfValue(`[${json},1]`, 1) === json.length + 1),
    { seed: 1 },
  );
});

it.each([
  ['levels', (count) => '['.repeat(count) + ']'.repeat(count), 64],
  ['items', (count) => JSON.stringify(Array(count).fill(0)), 200_000],
  ['keys', (count) => `{${Array(count).fill('"a":0')}}`, 200_000],
])('takes %s up to its limit, and no more', (_name, json, limit) => {
  expect(parseJson(json(limit))).toBeTypeOf('object');
  expect(() => parseJson(json(limit + 1))).toThrow(JsonLimitError);
});
