const LETTER = '[\\p{Script=Latin}\\p{Nd}]';
const MAGNITUDE = '(?<=\\p{Nd})(?:[%％‰]|[多余]?[十百千]?[万亿]+)';
const PICTURE = '\\p{Extended_Pictographic}';
const EMOJI = `\\p{RI}{1,2}|[${PICTURE}\\p{EMod}\\ufe0f\\u200d](?:[\\p{EMod}\\ufe0f]|\\u200d${PICTURE})*`;
/** A dash after a number, a date or a Latin word makes a range or a name. */
const SIGN = `(?<!${LETTER}|[%％年月日时点号℃歼运轰-])[-−－](?=\\p{Nd})`;
const NUMERAL = '[〇零一二两三四五六七八九十百千万亿]';
/** Two numerals or more, with a magnitude. Others are as often words: 一, 三星, 五一, 千万别. */
const CHINESE_NUMBER = `(?=[一二两三四五六七八九]{1,2}[十百千万亿]|十${NUMERAL})${NUMERAL}+(?:点[零一二三四五六七八九]+[万亿]*)?`;
/** A Latin word, an emoji, or a number with its sign, point and magnitude: iPhone15, -3.5%, 12:30, 3000多万, 三十二万. */
const LITERAL = new RegExp(
  `(?:${SIGN})?${LETTER}+(?:(?<=\\p{Nd})[.,:．]\\p{Nd}${LETTER}*)*(?:${MAGNITUDE})?|${CHINESE_NUMBER}|${EMOJI}`,
  'gu',
);
const MAY_BE_LITERAL = new RegExp(`${LETTER}|${NUMERAL}|[\\p{Emoji}\\p{Emoji_Component}]`, 'u');
const IS_NUMBER = new RegExp(`\\p{Nd}|${NUMERAL}`, 'u');
const SHORT_NUMBER = new RegExp(`(?<!${NUMERAL})[一二两三四五六七八九十][多余]?[元岁倍米吨斤]`, 'gu');
const UNIT = /^[多余]?([元年月日岁倍米吨斤天股])/;
/** The longest stretch that can part a literal's last digit from the unit after it, as in 多千万亿余. */
const REACH = 6;

/** What must be copied whole or not at all. */
export class Literals {
  /** Each of the post's literals, with the units that follow it there. */
  private readonly units = new Map<string, Set<string | undefined>>();
  private readonly shortNumbers: Set<string>;

  constructor(post: string) {
    this.shortNumbers = new Set(post.match(SHORT_NUMBER));
    for (const { 0: literal, index } of post.matchAll(LITERAL)) {
      const unit = UNIT.exec(post.slice(index + literal.length))?.[1];
      this.units.set(literal, (this.units.get(literal) ?? new Set<string | undefined>()).add(unit));
    }
  }

  /** For a text that was sound before its last `added` code units, and may go on. */
  canContinue(text: string, added: number): boolean {
    return !MAY_BE_LITERAL.test(text.slice(-added - REACH)) || this.areSound(text, true);
  }

  canEnd(text: string): boolean {
    return this.areSound(text, false);
  }

  private areSound(text: string, mayGoOn: boolean): boolean {
    for (const { 0: literal, index } of text.matchAll(LITERAL)) {
      if (mayGoOn && this.begins(text.slice(index))) return true;
      const unit = IS_NUMBER.test(literal) ? UNIT.exec(text.slice(index + literal.length))?.[1] : undefined;
      const units = this.units.get(literal);
      if (!units || (unit && !units.has(unit))) return false;
    }
    return this.keepsShortNumbers(text);
  }

  /** One numeral is a number before a unit, and must not be what is left of a longer one: 三吨 or 二岁 for 三十二. */
  private keepsShortNumbers(text: string): boolean {
    return (text.match(SHORT_NUMBER) ?? []).every((number) => this.shortNumbers.has(number));
  }

  private begins(beginning: string): boolean {
    for (const literal of this.units.keys()) if (literal.startsWith(beginning)) return true;
    return false;
  }
}
