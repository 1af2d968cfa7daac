import stringWidth from 'string-width';

/** A post could otherwise break a line of the table, or send the terminal an escape sequence. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (control) =>
    control === '\n' ? '↵' : /\s/.test(control) ? ' ' : '\uFFFD',
  );
}

/** Lines of aligned columns, in which a Chinese character is two wide. */
export function tableLines(columns: string[], rows: string[][]): string[] {
  const cells = [columns, ...rows].map((row) => row.map(printable));
  const widths = columns.map((_, column) =>
    cells.reduce((most, row) => Math.max(most, stringWidth(row[column])), 0),
  );
  const line = (row: string[]): string =>
    row
      .map((cell, column) => cell + ' '.repeat(widths[column] - stringWidth(cell)))
      .join(' | ')
      .trimEnd();
  const [header, ...body] = cells.map(line);
  return [header, widths.map((width) => '-'.repeat(Math.min(width, 200))).join('-+-'), ...body];
}

export function printTable(columns: string[], rows: (string | number)[][]): void {
  console.log(
    tableLines(
      columns,
      rows.map((row) => row.map(String)),
    ).join('\n'),
  );
}
