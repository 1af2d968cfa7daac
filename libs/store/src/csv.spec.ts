import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { csvHeader, csvRows, plainCsvRows } from './csv.js';

it.each([
  ['=1+1', "'=1+1"],
  [' @SUM(A1)', "' @SUM(A1)"],
  ['-2+3', "'-2+3"],
  ['4987654321098765', '4987654321098765\t'],
  ['007', '007\t'],
  ['他说："好"，\n走了', '他说："好"，\n走了'],
  [-0.5, '-0.5'],
  ['-12.5', '-12.5'],
  [null, ''],
  [['地铁'], '["地铁"]'],
  [new Date(0), '1970-01-01T00:00:00.000Z'],
])('writes %j as %j', (value, cell) => {
  expect(parse(csvRows([[value, 'next']]))).toEqual([[cell, 'next']]);
});

it('starts with a byte-order mark', () => {
  expect(csvHeader(['摘要', 'id'])).toBe('\uFEFF摘要,id\r\n');
});

it('changes no value for a program, and tells null from the empty text', () => {
  const row = ['=1+1', '4987654321098765', null, '', 'a,"b"\r', ['地铁'], false];
  expect(plainCsvRows([row])).toBe('=1+1,4987654321098765,,"","a,""b""\r","[""地铁""]",false\n');
});
