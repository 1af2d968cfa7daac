import { MAX_POST_CHARACTERS } from '../check-post.js';

// Stored texts, and the ids derived from them, depend on these patterns. So they are not those of cleaning, which may change.
const MENTION = '@[\\w一-鿿·-]{1,30}';
const TAG = '#[^#\\n【】]{1,64}#';
const CREDIT =
  '[（(](?=[^（()）]{0,40}?(?:记者|来源|编辑|新闻|央视|(?:[报网社台]|财经|发布|频道|视频)[）)]))[^（()）]{2,50}[）)]';
const NOT_WORDS = [
  /(?:https?:\/\/|\b)t\.cn\/\w+|https?:\/\/[\w\-.~:/?@!$&*+=%]*|O?网页链接|\u200b/g,
  /\[(?:组图共\d{1,3}张|[a-zA-Z]{2,10}|\w{0,5}[一-鿿][一-鿿a-zA-Z_]{0,7})\]/g,
  /(?:\.{3}|…{1,2})\s{0,3}全文(?![一-鿿])|(?:展开|收起)全文[cd]?(?![一-鿿])/g,
  /(?<!\S)(?:原图|显示地图|查看图片|评论配图)(?!\S)/g,
  /(?:(?<![\w一-鿿·，、-])[\w一-鿿·-]{1,24})?的(?:微博|秒拍)(?:视频|直播)(?=$|[\s#@.（])(?:\.(?!\S))?/g,
  // A link's icon, turned into a letter, and its title.
  /(?<=^|[。！？\s↓→#])[O°](?![型形])[一-鿿【“《][^。\n]{3,60}$/g,
];
const OPENING = new RegExp(
  `^(?:[\\s:：|｜丨，。]|${TAG}(?!\\n?[，。！？：、；,]|[的了是将已对与和也等吗又被来啦])|回复${MENTION}[:：]|转发理由[:：])+`,
);
const CLOSING = new RegExp(
  `(?<=^|[。！？!?…”）)】~～↓→\\s#]|\\p{Extended_Pictographic})(?:(?:${TAG}|${MENTION}|${CREDIT})[\\s↓→]{0,9}){1,24}$`,
  'u',
);
const HEADED = new RegExp(`^(?:${TAG}|[^\\p{L}\\p{N}#【]){0,40}【([^【】]{1,200})】(.*)$`, 'su');
const FEWEST_LETTERS = 5;

const lettersOf = (text: string): number => new Set(text.match(/[\p{L}\p{N}]/gu)).size;

function saysNothing(comment: string): boolean {
  const [own] = comment.slice(0, MAX_POST_CHARACTERS).split('//@');
  const words = NOT_WORDS.reduce((text, pattern) => text.replace(pattern, ' '), own);
  const [, headline = '', rest = words] = HEADED.exec(words) ?? [];
  const body = rest.replace(OPENING, '').trimEnd().replace(CLOSING, '').trimEnd();
  const said = lettersOf(body) < FEWEST_LETTERS && body.length <= headline.length ? headline : body;
  return (lettersOf(said) || lettersOf(words)) < FEWEST_LETTERS;
}

/** A repost that says nothing itself gets its original, as Weibo would quote it. With `always`, every repost does. */
export function withOriginal(comment: string, original: string, author: unknown, always = false): string {
  if (!always && !saysNothing(comment)) return comment;
  return typeof author === 'string'
    ? `${comment}//@${author}:${original}`
    : `${comment}\n转发内容: ${original}`;
}
