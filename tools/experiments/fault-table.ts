import { countFaults, FAULTS, type Written } from '#training';
import { table } from './markdown.js';

export function faultTable(systems: Record<string, Written[]>): string {
  const rows = Object.entries(systems).map(([name, written]) => {
    const checked = written.filter(({ method }) => method === 'lccn').length;
    return [name, ...[checked, ...Object.values(countFaults(written))].map(String)];
  });
  return table('Summaries with a fault', ['', 'checked', ...FAULTS], rows);
}
