export function table(title: string, header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  return [`## ${title}\n`, line(header), line(header.map(() => '---')), ...rows.map(line), ''].join('\n');
}
