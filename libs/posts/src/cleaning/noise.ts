/* eslint-disable no-control-regex -- control characters are noise, and NUL marks a gap */
import { eraseEmoticons } from './emoticons.js';
import { erase } from './gaps.js';

// Every repetition here is bounded, or stops where the next match could start: cleaning takes linear time.

/** A joiner inside an emoji is part of the emoji. Weibo draws its icons with private-use characters. */
const INVISIBLE =
  /[\x01-\x08\x0e-\x1f\x7f-\x9f\u00ad\u200b\u200c\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ue600-\ue8ff]|\u200d(?!\p{Extended_Pictographic})/gu;
const MARKUP = /<!--[^<>]*-->|<\/?(?:a|br|p|span|img|div)(?:\s[^<>]*|\/)?>|\{%[^{}\n]{0,200}?%\}/g;
export const LINK =
  /(?:https?:\/\/|\b)t\.cn\/\w+|https?:\/\/(?:(?!\/\/@)[\w\-.~:/?@!$&*+=%]|#(?![^#\s]{1,64}#))*|O?网页链接/g;
const FOLDED =
  /(?:\.{3}|…{1,2})[\s\0]{0,3}(?:展开全文c?|全文(?![一-鿿]))|(?:展开|收起)全文[cd]?(?![一-鿿])|(?<![一-鿿])(?:收起\s?d|展开\s?c)(?!\w)|（使用\s?#秒拍#\s?录制）/g;
const BUTTON = /(?<![^\s\0])(?:原图|显示地图|查看图片|评论配图)(?![^\s\0])/g;
const EMPTIED = /[（(]\0+[）)]/g;
/** The title of a video card, which only its ending gives away. In the middle of a clause it is the author's words. */
const VIDEO_CARD =
  /(?:(?<![^\s\0])L\s)?(?:(?<![\w一-鿿·，、-])[\w一-鿿·-]{1,24})?的(?:微博|秒拍)(?:视频|直播)(?=$|[\s\0#@.（O])(?:[\s\0]{0,3}\.(?!\S))?/g;

/** Erases what the platform or the crawler added to the author's words. */
export function eraseNoise(text: string): string {
  const draft = [FOLDED, BUTTON, EMPTIED].reduce(
    erase,
    eraseEmoticons([INVISIBLE, MARKUP, LINK].reduce(erase, text)),
  );
  return /的(?:微博|秒拍)/.test(draft) ? erase(draft, VIDEO_CARD) : draft;
}
