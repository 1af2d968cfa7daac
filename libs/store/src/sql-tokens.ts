export interface SqlToken {
  kind: 'word' | 'quoted' | 'escaped' | 'other';
  /** A word in lower case, as Postgres folds it, or a quoted name as it is. */
  text: string;
}

const LETTER = 'A-Za-z_\\u0080-\\uFFFF';
/** Two strings with a line break between them are one, and the second keeps the escapes of the first. */
const CONTINUATION = String.raw`'[ \t\f\v]*(?:--[^\n\r]*)?[\n\r](?:[ \t\n\r\f\v]|--[^\n\r]*[\n\r])*'`;
const TOKEN = new RegExp(
  [
    String.raw`(?<blank>[ \t\n\r\f\v]+|--[^\n\r]*)`,
    String.raw`(?<comment>/\*)`,
    String.raw`[eE]'(?:[^'\\]+|\\[^]|''|${CONTINUATION})*'?`,
    `'[^']*'?`,
    String.raw`(?<tag>\$(?:[${LETTER}][${LETTER}\d]*)?\$)[^]*?(?:\k<tag>|$)`,
    `(?<escaped>[uU]&)?"(?<quoted>(?:[^"]+|"")*)"?`,
    String.raw`(?<word>[${LETTER}][${LETTER}\d$]*)`,
    '[^]',
  ].join('|'),
  'y',
);

/** Block comments nest. */
function endOfComment(sql: string, start: number): number {
  let depth = 0;
  for (const mark of sql.slice(start).matchAll(/\/\*|\*\//g)) {
    depth += mark[0] === '/*' ? 1 : -1;
    if (depth === 0) return start + mark.index + 2;
  }
  return sql.length;
}

/** Cuts SQL as Postgres does with standard_conforming_strings on, leaving out spaces and comments. */
export function sqlTokens(sql: string): SqlToken[] {
  const tokens: SqlToken[] = [];
  for (let at = 0; at < sql.length;) {
    TOKEN.lastIndex = at;
    const { 0: text, groups } = TOKEN.exec(sql)!;
    const { blank, comment, escaped, quoted, word } = groups as Partial<Record<string, string>>;
    at = comment ? endOfComment(sql, at) : at + text.length;
    if (word) tokens.push({ kind: 'word', text: word.replace(/[A-Z]/g, (letter) => letter.toLowerCase()) });
    else if (quoted !== undefined)
      tokens.push({ kind: escaped ? 'escaped' : 'quoted', text: quoted.replaceAll('""', '"') });
    else if (!blank && !comment) tokens.push({ kind: 'other', text });
  }
  return tokens;
}
