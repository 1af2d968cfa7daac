import { BLOCK_MARK, escapeMarkdown, fullWidth, widened } from './escapes.js';
import { type Line, type Report, withOrigin } from './report.js';

const linked = (text: string, { link }: Line): string =>
  [text, link && `[${link.text}](${link.url})`].filter(Boolean).join(' · ');

const paragraph = (text: string): string => escapeMarkdown(text).replace(BLOCK_MARK, '\\$&');
const chatLine = (text: string): string => fullWidth(text).replace(BLOCK_MARK, widened);

export function markdownOf({ title, lead, entries }: Report): string {
  const blocks = entries.flatMap((entry) => [
    `## ${escapeMarkdown(entry.line.text)}`,
    entry.excerpt && escapeMarkdown(entry.excerpt),
    linked(paragraph(entry.details), entry.line),
    entry.related.map((line) => `- ${linked(paragraph(withOrigin(line)), line)}`).join('\n'),
  ]);
  const heading = `# ${escapeMarkdown(title)}`;
  return `${[heading, ...lead.map(escapeMarkdown), ...blocks].filter(Boolean).join('\n\n')}\n`;
}

/** The few marks that 企业微信 and 钉钉 both draw. Only two spaces before a line's end break it in 钉钉. */
export function chatMarkdownOf({ title, lead, entries }: Report): string {
  const blocks = entries.map((entry) =>
    [
      `**${fullWidth(entry.line.text)}**`,
      ...(entry.excerpt ? [fullWidth(entry.excerpt)] : []),
      linked(chatLine(entry.details), entry.line),
      ...entry.related.map((line) => linked(chatLine(withOrigin(line)), line)),
    ].join('  \n'),
  );
  return [`### ${fullWidth(title)}`, ...lead.map(fullWidth), ...blocks].join('\n\n');
}
