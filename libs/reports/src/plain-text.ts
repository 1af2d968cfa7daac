import { type Line, type Report, withOrigin } from './report.js';

const linked = (text: string, { link }: Line): string => [text, link?.url].filter(Boolean).join(' · ');

export function plainTextOf({ title, lead, entries }: Report): string {
  const blocks = entries.map((entry) => [
    entry.line.text,
    ...(entry.excerpt ? [entry.excerpt] : []),
    linked(entry.details, entry.line),
    ...entry.related.map((line) => `- ${linked(withOrigin(line), line)}`),
  ]);
  return `${[[title, ...lead], ...blocks].map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
