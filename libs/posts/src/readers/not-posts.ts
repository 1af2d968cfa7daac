import type { Columns } from '../records/columns.js';
import { DELIMITERS } from './csv.js';

const SAMPLED_LINES = 200;
const LONGEST_NAME = 30;

/** What a file is, when at least this share of its lines matches. */
const LOOKS: [look: string, share: number, line: RegExp][] = [
  ['XML or HTML', 0.3, /^<(?:[?!]|\/?[a-z][\w:-]*(?:\s[^<>]*)?\/?>$)|^<([a-z][\w:-]*)[^<>]*>.*<\/\1>$/i],
  [
    'JSON or code',
    0.2,
    /^[[\]{}(),;]+$|^["'][^"']{1,40}["']\s*:|^(?:var|let|const|import|export|def|function) /,
  ],
  ['SQL', 0.2, /^(?:INSERT INTO|CREATE TABLE|DROP TABLE) |^\(.*,.*\)[,;]$/i],
  ['subtitles', 0.2, /^[\d:,.]+ --> [\d:,.]+/],
  [
    'records of several lines',
    0.25,
    /^(?:- )?(?:id|text|content|author|date|time|created_at|url|(?:发布)?(?:时间|日期)|作者|昵称|用户名?|正文|内容|链接|(?:点赞|转发|评论)数?)\s?[:：]|^\d{4}[-/年]\d\d?[-/月]\d\d?日?(?: \d\d?:\d\d(?::\d\d)?(?: \S{1,30})?)?$|^[-=*_]{3,}$/i,
  ],
];

/** A table whose header names no text, or that has none: its rows have the same number of cells. */
function cellsOfTable(lines: string[]): string[] | undefined {
  const unquoted = lines.join('\n').replace(/"[^"]*"/g, '""');
  for (const delimiter of DELIMITERS) {
    const rows = unquoted.split('\n').map((line) => line.split(delimiter));
    const at = rows.findIndex((cells) => cells.length > 1);
    if (at < 0 || at > 3) continue;
    const [first, ...rest] = rows.slice(at);
    if (rest.length === 0 || rest.filter((cells) => cells.length === first.length).length < 0.9 * rest.length)
      continue;
    // Sentences can have as many commas by chance, but not many sentences, and they have no column of numbers.
    const isHeader = first.every((cell) => cell.length <= LONGEST_NAME && !/[。！？，]|[.!?]$/.test(cell));
    const hasNumbers = first.some((_, column) =>
      rest.every((cells) => /^\s*\d[\d\s:/.T+-]*$/.test(cells[column] ?? '')),
    );
    if (delimiter === '\t' || hasNumbers || (isHeader && rest.length >= 2))
      return lines[at].replaceAll('"', '').split(delimiter);
  }
  return undefined;
}

/** Why a text is plainly not a post on each line, if it is not. */
export function whyNotPosts(head: string, columns: Columns): string | undefined {
  const lines = head
    .split(/[\r\n]+/, SAMPLED_LINES)
    .map((line) => line.trim())
    .filter(Boolean);
  const otherwise = 'if each line is a post, give --input-format text';
  // eslint-disable-next-line no-control-regex -- they tell a binary file
  if ((head.slice(0, 1000).match(/[\0-\x08\x0e-\x1f]/g)?.length ?? 0) > 10)
    return 'this is a binary file, not text';
  if (/^<(?:\?xml|!doctype|html|rss|feed)\b/i.test(lines[0]))
    return `this is XML or HTML: a feed is read by serve --feed; ${otherwise}`;
  for (const [look, share, pattern] of LOOKS) {
    const count = lines.filter((line) => pattern.test(line.slice(0, 2000))).length;
    if (count >= Math.max(2, share * lines.length)) return `this looks like ${look}; ${otherwise}`;
  }
  const cells = cellsOfTable(lines);
  return cells && `this looks like a table, with ${columns.noTextAmong(cells)}; ${otherwise}`;
}
