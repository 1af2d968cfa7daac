import { castsDoubt } from './doubt.js';
import { EMOTICON_NAMES } from './emoticon-names.js';
import { GAP } from './gaps.js';

const CODE = /\[([\w一-鿿]{1,16})\]/g;
/** 小红书's [笑哭R], B站's [tv_微笑], and what the platforms write beside a tag or a picture. */
const PLATFORM_CODE =
  /^(?:[一-鿿]{1,6}[RH]|okR|\w*[一-鿿]*_\w*[一-鿿]+|tv_\w+|组图共\d+张|话题|超话|置顶|图片|视频|表情)$/;
/** Not the [2024] of a document number, nor a[i]. */
const NAME_LIKE = /^(?:[a-zA-Z]{2,10}|\w{0,5}[一-鿿][一-鿿a-zA-Z]{0,7})$/;
const LONGEST_UNKNOWN = 6;
const ENDS_CLAUSE = /^(?:$|[\s\0，。！？!?,~～…#@]|\/\/|\p{Extended_Pictographic})/u;
/** The sentence is not whole without what follows. */
const AWAITS_WORDS =
  /(?:[是为在叫称与和及把被从向于、：:“《a-zA-Z]|(?:入选|[加进列纳]入|[获取夺]得|荣获|参加|来自|选择|点击|搜索|输入|回复|发布|推出)了?)$/;

function isEmoticon(name: string, before: string, after: string): boolean {
  if (EMOTICON_NAMES.has(name) || PLATFORM_CODE.test(name)) return true;
  if (!NAME_LIKE.test(name) || castsDoubt(name) || name === '广告') return false;
  if (before.endsWith(']') || after.startsWith('[')) return true;
  if (name.length > LONGEST_UNKNOWN || AWAITS_WORDS.test(before)) return false;
  return ENDS_CLAUSE.test(after) || /[！!~～]$/.test(before);
}

const EMOJI =
  '(?:\\p{RI}{2}|\\p{Extended_Pictographic}(?:[\\p{EMod}\\ufe0f\\u{e0020}-\\u{e007f}]|\\u200d\\p{Extended_Pictographic}){0,10})';
const EMOJI_RUN = new RegExp(`(${EMOJI})((?:[\\s\\0]{0,2}${EMOJI}){2,})`, 'gu');

/** Erases emoticon codes, and all but the first of a run of emoji. An unknown code within a sentence is words. */
export function eraseEmoticons(text: string): string {
  return text
    .replace(CODE, (code: string, name: string, at: number) => {
      const end = at + code.length;
      const isErased = isEmoticon(name, text.slice(Math.max(0, at - 3), at), text.slice(end, end + 2));
      return isErased ? GAP.repeat(code.length) : code;
    })
    .replace(EMOJI_RUN, (_, first: string, rest: string) => first + GAP.repeat(rest.length));
}
