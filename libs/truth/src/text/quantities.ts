import { anyOf } from './lexicon.js';
import type { Phrase, Prose } from './prose.js';
import { countBefore, overlap, type Span } from './span.js';

const UNIT =
  anyOf(`个?百分点 个?基点 个?小时 个月 分钟 周年 周岁 年级 季度 平方公里 平方米 立方米 平米 公里 千米 厘米 毫米 公斤 千克 毫克 毫升 公顷 千瓦时? 摄氏度
  [美欧日港韩澳加]元 港币 英镑 卢布 人民币 人次 架次 [%％‰℃°] [元块角毛年月日号天周时点分秒岁倍成折米吨斤克升亩度级股人名位例个家只条件起次场辆架艘台部套户间座所项份张本款种批枚颗支瓶箱层楼页期届轮球票笔头株棵根]`);
const DIGITS = '\\d{1,24}(?:[.,:：．/]\\d{1,12}|，\\d{3}(?!\\d)){0,5}(?:[多余]?[十百千万亿]{1,3})?';
const NUMERALS =
  '[零〇一二两三四五六七八九十百千万亿几数半][零〇一二两三四五六七八九十百千万亿几]{0,15}(?:点[零一二三四五六七八九]{1,6}[万亿]?)?';
const AMOUNT = `(?:${DIGITS}[多余]?${UNIT}?|(?:[一二三四五六七八九十百千万]{1,3}分之)${NUMERALS}|${NUMERALS}[多余]?${UNIT}|(?=[一-鿿]?[十百千万亿])(?=[一二两三四五六七八九十几数])${NUMERALS}[多余]?)`;
const BOUND = anyOf(
  '大?约为? (?<![最附靠])[将接]?近 超过? 逾 至少 至多 最[高多低少] 不[足到满] [未年]满 [高低多少]于 上(?=[百千万亿])',
);
const SIGN = '(?:零下|负|第|[-−－+±¥￥$€£])';
const QUANTITY = new RegExp(
  `(${BOUND})?${SIGN}?${AMOUNT}(?:(?:[-—–~～－]{1,2}|至|到|比)${SIGN}?${AMOUNT})?(?:多|半|以[上下内]|左右|起(?=[，。]|$)|/[一-鿿])?`,
  'g',
);
const LAST_UNIT = new RegExp(`(${UNIT})(?:多|半|以[上下内]|左右)?$`);
const DATE = /^第|(?:\d{4}年|[^个]月|[日号点]|\d时|\d[:：]\d\d|季度)[多半]?(?:左右)?$/;

export interface Quantity extends Phrase {
  unit: string;
  /** Dates, times and ordinals place an event; other numbers measure something. */
  isMeasure: boolean;
}

/** Numbers with their signs, bounds, ranges and units. 一名 and 一个 are articles. */
export function quantitiesOf(prose: Prose): Quantity[] {
  return prose
    .find(QUANTITY)
    .filter(
      ({ text }) =>
        !/^一[^年天倍成元米吨斤十百千万亿]$/.test(text) && !/^(?:十分|万分|千万|万一)$/.test(text),
    )
    .map(({ start, end, text }) => {
      const unit = text.includes('分之')
        ? '%'
        : (LAST_UNIT.exec(text)?.[1] ?? /[万亿]$/.exec(text)?.[0] ?? '');
      const isInName = /[A-Za-z]/.test(prose.before(start, 1));
      return { start, end, text, unit, isMeasure: unit !== '' && !isInName && !DATE.test(text) };
    });
}

/** The numbers that measure something, found by place. */
export class Measures {
  readonly all: Quantity[];

  constructor(quantities: Quantity[]) {
    this.all = quantities.filter(({ isMeasure }) => isMeasure);
  }

  /** The last few that overlap a range. */
  in(range: Span): Quantity[] {
    const count = countBefore(this.all, range.end);
    return this.all.slice(Math.max(0, count - 8), count).filter((measure) => overlap(measure, range));
  }
}
