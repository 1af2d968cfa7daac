import { Parser } from 'htmlparser2';

const BREAKS_LINE = new Set(['br', 'p', 'div', 'li', 'tr', 'blockquote', 'h1', 'h2', 'h3', 'h4']);
const NOT_SHOWN = new Set(['script', 'style', 'video']);

/** The text that a browser would show. Weibo's emoticons are images, and become their [codes]. */
export function htmlToText(html: string): string {
  const parts: string[] = [];
  let hidden = 0;
  const parser = new Parser({
    onopentag(name, { alt }) {
      if (NOT_SHOWN.has(name)) hidden++;
      if (name === 'img' && alt?.startsWith('[')) parts.push(alt);
      if (BREAKS_LINE.has(name) && name !== 'br') parts.push('\n');
    },
    ontext(text) {
      if (!hidden) parts.push(text);
    },
    onclosetag(name) {
      if (NOT_SHOWN.has(name)) hidden--;
      if (BREAKS_LINE.has(name)) parts.push('\n');
    },
  });
  parser.end(html);
  return parts
    .join('')
    .replace(/\n{2,}/g, '\n')
    .trim();
}

/** Whether a text is marked up as Weibo's APIs do it. One that merely mentions a tag is not. */
export const isHtml = (text: string): boolean =>
  /<br ?\/?>|<\/(?:a|span|p|div)>|<img alt=/.test(text) ||
  (!text.includes('<') && /&(?:amp|lt|gt|quot|nbsp|#\d+);/.test(text));
