const LETTER = '[\\p{Script=Latin}\\p{Nd}]';
const MAGNITUDE = '(?<=\\p{Nd})(?:[%％‰]|[多余]?[十百千]?[万亿]+)';
const PICTURE = '\\p{Extended_Pictographic}';
const EMOJI = `\\p{RI}{1,2}|[${PICTURE}\\p{EMod}\\ufe0f\\u200d](?:[\\p{EMod}\\ufe0f]|\\u200d${PICTURE})*`;
/** A Latin word, an emoji, or a number with its point and its magnitude: iPhone15, 3.5%, 12:30, 3000多万. */
const LITERAL = new RegExp(
  `${LETTER}+(?:(?<=\\p{Nd})[.,:．]\\p{Nd}${LETTER}*)*(?:${MAGNITUDE})?|${EMOJI}`,
  'gu',
);
const MAY_BE_LITERAL = /[\p{Script=Latin}\p{Nd}\p{Emoji}\p{Emoji_Component}]/u;
const UNIT = /^[多余]?([元年月日岁倍米吨斤天股])/;
/** The longest stretch that can part a literal's last digit from the unit after it, as in 多千万亿余. */
const REACH = 6;

/** What must be copied whole or not at all. */
export class Literals {
  /** Each of the post's literals, with the units that follow it there. */
  private readonly units = new Map<string, Set<string | undefined>>();

  constructor(post: string) {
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
      const unit = /\p{Nd}/u.test(literal) ? UNIT.exec(text.slice(index + literal.length))?.[1] : undefined;
      const units = this.units.get(literal);
      if (!units || (unit && !units.has(unit))) return false;
    }
    return true;
  }

  private begins(beginning: string): boolean {
    for (const literal of this.units.keys()) if (literal.startsWith(beginning)) return true;
    return false;
  }
}
