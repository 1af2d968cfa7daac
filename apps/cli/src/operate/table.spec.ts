import { expect, it } from 'vitest';
import { tableLines } from './table.js';

it('aligns Chinese, and keeps line breaks and escape sequences out of the terminal', () => {
  expect(
    tableLines(
      ['text', 'n'],
      [
        ['地铁开通', '1'],
        ['a\nb\x1b[2J', '2'],
      ],
    ),
  ).toEqual(['text     | n', '---------+--', '地铁开通 | 1', 'a↵b\uFFFD[2J  | 2']);
});
