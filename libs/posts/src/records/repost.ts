// Stored texts, and the ids derived from them, depend on these patterns. So they are not those of cleaning, which may change.
const MENTION = '@[\\w一-鿿·-]{1,30}';
const NOT_WORDS = [
  /#[^#]{1,64}#/g,
  /(?:https?:\/\/|\b)t\.cn\/\w+|https?:\/\/[\w\-.~:/?@!$&*+=%#]*|O?网页链接/g,
  /\[(?:组图共\d{1,3}张|[a-zA-Z]{2,10}|\w{0,5}[一-鿿][一-鿿a-zA-Z_]{0,7})\]/g,
  /(?:\.{3}|…{1,2})\s{0,3}全文(?![一-鿿])|(?:展开|收起)全文[cd]?(?![一-鿿])/g,
  /(?<!\S)(?:原图|显示地图|查看图片|评论配图)(?!\S)/g,
  /(?:(?<![\w一-鿿·，、-])[\w一-鿿·-]{1,24})?的(?:微博|秒拍)(?:视频|直播)(?=$|[\s#@.（])/g,
];
const OPENING = new RegExp(`^(?:[\\s:：|｜丨，。]|回复${MENTION}[:：]|转发理由[:：])+`);
const CLOSING_MENTIONS = new RegExp(
  `(?<=^|[。！？!?…”）)】~～↓→]|(?<![，、：是的友自和与给])\\s|\\p{Extended_Pictographic})(?:${MENTION}[\\s\\u200b]{0,9}){1,24}$`,
  'u',
);
const FEWEST_LETTERS = 5;
/** Links and tags aside, a comment of this length says something. */
const LONGEST_READ = 20_000;

const lettersOf = (text: string): number => new Set(text.match(/[\p{L}\p{N}]/gu)).size;

function saysNothing(comment: string): boolean {
  const [own] = comment.slice(0, LONGEST_READ).split('//@');
  const words = NOT_WORDS.reduce((text, pattern) => text.replace(pattern, ' '), own);
  const said = words.replace(OPENING, '').trimEnd().replace(CLOSING_MENTIONS, '');
  return (lettersOf(said) || lettersOf(words)) < FEWEST_LETTERS;
}

/** A repost that says nothing itself gets its original, as Weibo would quote it. With `always`, every repost does. */
export function withOriginal(comment: string, original: string, author: unknown, always = false): string {
  if (!always && !saysNothing(comment)) return comment;
  return typeof author === 'string'
    ? `${comment}//@${author}:${original}`
    : `${comment}\n转发内容: ${original}`;
}
