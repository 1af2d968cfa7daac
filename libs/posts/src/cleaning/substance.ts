import { mayDeny } from './doubt.js';
import { tellingHeadline } from './telling-headline.js';
import type { Passage } from './types.js';

const FEWEST_LETTERS = 5;
/** Up to this many characters, a text may be a mere reaction or a pointer to the news. */
export const SHORT = 30;

/** 转发微博, 哈哈哈哈哈, 详情请看↓: too few different letters to say anything. */
export function isTrivial(text: string): boolean {
  const letters = new Set<string>();
  for (const [letter] of text.matchAll(/[\p{L}\p{N}]/gu)) {
    if (letters.add(letter).size >= FEWEST_LETTERS) return false;
  }
  return true;
}

const POINTER =
  /详[情见]|(?:点击|链接|扫码).{0,4}(?:查看|了解|关注|[→↓])|(?:链接|如下)[。！：:]?$|戳[视图这↓]|一图[了看读]|[见看]下?图|[见看]视频|请查收|微博投票|(?:发布|发出|作出)了?(?:最新|情况|警情|相关|官方|一则)?(?:通报|公告|声明|通告|说明|通知|回应)[。：:！]?$|^.{0,8}(?:情况|警情)(?:通报|说明)[。：:]?$/;

/** Says nothing, or only where the news is: 详情请点击下方链接查看, 某局发布情况通报. */
export const isStub = (text: string): boolean =>
  isTrivial(text) || (text.length <= SHORT && POINTER.test(text));

/** Whether the headline says it all. A body that may deny it never gives way. */
export function isOnlyHeadline({ text, headline }: Passage): boolean {
  if (!headline || text.length > SHORT) return false;
  if (mayDeny(text) && !headline.text.includes(text)) return false;
  if (isTrivial(text) && text.length <= headline.text.length) return true;
  const tellsNews = !isStub(text) && (/\d/.test(text) || tellingHeadline(text) !== undefined);
  return !tellsNews && tellingHeadline(headline.text) !== undefined;
}

const lengthOf = ({ text, headline }: Passage): number => text.length + (headline?.text.length ?? 0);
const saysSomething = ({ text, headline }: Passage): boolean =>
  !isStub(text) || !isTrivial(headline?.text ?? '');
const hasNewsHeadline = ({ headline }: Passage): boolean =>
  !!headline && tellingHeadline(headline.text) !== undefined;

/** The comment, unless it is a short reaction to a post with substance. Quoted posts count from the original outwards. */
export function mainPassage(passages: Passage[]): number | undefined {
  const [comment] = passages;
  const speaks = saysSomething(comment);
  if (speaks && (lengthOf(comment) >= SHORT || hasNewsHeadline(comment))) return 0;
  const quoted = [...passages.keys()]
    .filter((index) => index > 0 && saysSomething(passages[index]))
    .reverse();
  const enough = Math.min(SHORT, Math.max(SHORT / 2, 2 * lengthOf(comment)));
  const substantial = quoted.find(
    (index) => lengthOf(passages[index]) >= enough || hasNewsHeadline(passages[index]),
  );
  return speaks ? (substantial ?? 0) : quoted.at(0);
}
