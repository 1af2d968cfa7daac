import { stringify } from 'csv-stringify/sync';

/** Excel keeps 15 digits of a number, shows 12 or more as 4.9E+15, and drops leading zeros. */
const DIGITS_THAT_EXCEL_CHANGES = /^(\d{12,}|0\d+)$/;
/** A cell that looks guarded already is guarded too, so that `import` can take one guard off. */
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
const NUMBER = /^-\d+(\.\d+)?$/;

/** A value as one line of text: times in ISO 8601, arrays and objects as JSON, null as nothing. */
export function cellText(value: unknown): string {
  if (value === null || value === undefined) return '';
  if (value instanceof Date) return value.toISOString();
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function spreadsheetCell(value: unknown): string {
  const text = cellText(value);
  if (typeof value !== 'string' || NUMBER.test(text)) return text;
  // A trailing tab makes Excel keep the digits as text. The crawlers write ids so, and `import` reads them.
  if (DIGITS_THAT_EXCEL_CHANGES.test(text)) return `${text}\t`;
  return FORMULA.test(text) ? `'${text}` : text;
}

export function csvRows(rows: unknown[][]): string {
  const cells = rows.map((row) => row.map(spreadsheetCell));
  return stringify(cells, { record_delimiter: 'windows', quoted_match: /[\t\r\n;]/ });
}

/** CSV for a program: each value as it is. As in Postgres's COPY, null is nothing and the empty text is "". */
export function plainCsvRows(rows: unknown[][]): string {
  const cells = rows.map((row) => row.map((value) => (value === null ? null : cellText(value))));
  return stringify(cells, { quoted_match: /^$|^\\\.$|[\r\n]/ });
}

/** Without the byte-order mark, Excel would not read the file as UTF-8. */
export function csvHeader(columns: string[]): string {
  return `\uFEFF${csvRows([columns])}`;
}

/** CSV that Excel opens with Chinese and long ids intact, and no cell run as a formula. Rows are in column order. */
export async function* spreadsheetCsv(
  columns: string[],
  rows: Iterable<unknown[]> | AsyncIterable<unknown[]>,
): AsyncGenerator<string> {
  yield csvHeader(columns);
  for await (const row of rows) yield csvRows([row]);
}
