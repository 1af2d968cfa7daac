import { DATE_PROBLEMS, parseDate } from '../dates.js';
import type { Columns } from '../records/columns.js';
import type { Layout } from '../records/layouts.js';
import type { Entry } from './entry.js';

export const MOST_TITLE_ROWS = 30;
const FARTHEST_SHIFT = 4;
const LEFT_OUT = 'the cells past the last name of the header are left out';
const SPELLED_DATE = /^\d{4}[-/]\d\d?[-/]\d\d?(?:$|[ T]\d\d?:\d\d)/;

const isBlank = (cell: string): boolean => !cell.trim();
/** A short number is a count, though "3.0" could be a month and a day. */
const isDate = (cell = ''): boolean =>
  SPELLED_DATE.test(cell) ||
  (!/^[\d.\s]{0,7}$/.test(cell) && parseDate(cell).problem !== DATE_PROBLEMS.unreadable);

/** Spreadsheets are told to keep digits as text with ="123" or '123. */
const withoutDigitGuard = (cell: string): string => cell.replace(/^(?:="(\d+)"|'(\d+))\s*$/, '$1$2');
/** Our export puts a ' before what could be run as a formula, and a tab after digits. */
const withoutOurGuards = (cell: string): string =>
  cell.replace(/^'(?='*(?:[\t\r\n]|\s*[=+\-@＝＋－＠]))/, '').replace(/^(\d{12,}|0\d+)\t$/, '$1');

/** Turns the rows under a header into records. */
export class Table {
  private readonly layout?: Layout;
  private readonly textAt: number;
  /** The columns of dates that stand after the text, and so move when a row has too many or too few cells. */
  private readonly datesAt: number[];

  constructor(
    private readonly names: string[],
    columns: Columns,
  ) {
    const match = columns.matchHeader(names);
    this.layout = match.layout;
    this.textAt = names.indexOf(match.all('text').at(0)?.column ?? '');
    const dates = match.all('date').map(({ column }) => names.indexOf(column));
    this.datesAt = dates.filter((at) => at > this.textAt).sort((a, b) => a - b);
  }

  entryOf(cells: string[], place: string): Entry | undefined {
    const { names, layout } = this;
    if (cells.every(isBlank)) return undefined;
    // Files that were joined repeat their header.
    if (names.every((name, index) => name === cells[index]?.replace('\ufeff', ''))) return undefined;
    const isLong = !cells.slice(names.length).every(isBlank);
    if (layout?.appends) {
      const shift = this.shiftOf(cells);
      if (!shift) return this.record(cells, place, isLong ? LEFT_OUT : undefined);
      const moved = names.map((_, at) =>
        at <= this.textAt ? cells[at] : at + shift > this.textAt ? cells[at + shift] : '',
      );
      return this.record(
        moved,
        place,
        'the row does not line up with the header, and was aligned by its date',
      );
    }
    if (isLong && this.datesAt.some((at) => isDate(cells[at]))) return this.record(cells, place, LEFT_OUT);
    if (!isLong && (cells.length <= names.length || this.shiftOf(cells) <= 0))
      return this.record(cells, place);
    const counts = `${cells.length} cells, and the header ${names.length} names`;
    return {
      place,
      error: `the row has ${counts}: quote a text that holds the separator, or name every column`,
    };
  }

  /** How far a row's date stands from its column. */
  private shiftOf(cells: string[]): number {
    if (this.datesAt.length === 0 || this.datesAt.some((at) => isDate(cells[at]))) return 0;
    const [expected] = this.datesAt;
    // Away from its column, a long integer is more likely an id than a time.
    const found = cells.findIndex(
      (cell, at) =>
        at > this.textAt &&
        Math.abs(at - expected) <= FARTHEST_SHIFT &&
        /\D/.test(cell.trim()) &&
        isDate(cell),
    );
    return found < 0 ? 0 : found - expected;
  }

  private record(cells: string[], place: string, warning?: string): Entry {
    const { names, layout } = this;
    const read = (cell = ''): string =>
      layout?.isOurs ? withoutOurGuards(cell) : withoutDigitGuard(cell.replace(/\r\n?/g, '\n'));
    // Reversed, so that the first of two columns with one name counts.
    const value = Object.fromEntries(
      names.map((name, at): [string, string] => [name, read(cells[at])]).reverse(),
    );
    return { place, value, names, warning };
  }
}
