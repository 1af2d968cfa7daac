import { escapeHtml } from './escapes.js';
import { type Entry, type Line, type Report } from './report.js';

// Inline, since many mail programs drop a style sheet.
const PAGE =
  'max-width:44em;margin:1.5em auto;padding:0 1em;font:16px/1.6 system-ui,sans-serif;overflow-wrap:anywhere';
const HEADING = 'font-size:1.1em;margin:1.4em 0 0';
const DETAILS = 'color:#666;font-size:.9em';

function origin(text: string, { link }: Line): string {
  const anchor = link && `<a href="${escapeHtml(link.url)}" rel="noreferrer">${link.text}</a>`;
  return `<span style="${DETAILS}">${[escapeHtml(text), anchor].filter(Boolean).join(' · ')}</span>`;
}

/** A story, less its line. */
export function detailsHtml(entry: Entry): string {
  const items = entry.related.map((line) => `<li>${escapeHtml(line.text)} ${origin(line.origin, line)}</li>`);
  const list = items.length > 0 ? `<ul style="margin:.3em 0">${items.join('')}</ul>` : '';
  const excerpt = entry.excerpt ? `<div>${escapeHtml(entry.excerpt)}</div>` : '';
  return `${excerpt}<div>${origin(entry.details, entry.line)}</div>${list}`;
}

/** A report, less its title. */
export function bodyHtml({ lead, entries }: Report): string {
  return [
    ...lead.map((text) => `<p>${escapeHtml(text)}</p>`),
    ...entries.map(
      (entry) => `<h2 style="${HEADING}">${escapeHtml(entry.line.text)}</h2>${detailsHtml(entry)}`,
    ),
  ].join('\n');
}

export function htmlOf(report: Report): string {
  return `<!doctype html>
<html lang="${report.language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(report.title)}</title>
</head>
<body style="${PAGE}">
<h1 style="font-size:1.4em">${escapeHtml(report.title)}</h1>
${bodyHtml(report)}
</body>
</html>
`;
}
