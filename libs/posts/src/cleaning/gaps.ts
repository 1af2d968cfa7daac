/** Cleaning overwrites what it deletes with this, so that everything else stays at its offset. */
export const GAP = '\0';

/** UTF-16 units [start, end) of a post. */
export interface Range {
  start: number;
  end: number;
}

export interface Excerpt {
  text: string;
  /** For each code point of `text`, its offset in the post, in code points. A space may stand for something erased. */
  offsets: number[];
}

export const erase = (text: string, pattern: RegExp): string =>
  text.replace(pattern, (found) => GAP.repeat(found.length));

const SPACE = /\s/;
/** Chinese punctuation carries its own spacing. */
const NEEDS_NO_SPACE = /[，。！？；：、（）《》【】「」]/;

const NUMERAL = '[\\p{Nd}〇零一二两三四五六七八九十百千万亿]';
const LETTER = '[\\p{Nd}\\p{Script=Latin}]';
/** The two sides of a gap that would read as one number or word if it were closed. */
const WOULD_JOIN = new RegExp(
  `${LETTER}\\0${LETTER}|${NUMERAL}\\0${NUMERAL}|\\p{Nd}(?:[.,:]\\0|\\0[.,:])\\p{Nd}`,
  'u',
);
/** No reader saw these, so what they part was always one. */
const UNSEEN = /^\p{Cf}+$/u;

export type Reader = (range: Range) => Excerpt;

/** Reads what a draft has left of a range of the post, with its white space collapsed. */
export function readerOf(post: string, draft: string): Reader {
  const offsetOf = codePointOffsets(post);
  return ({ start, end }) => {
    const characters: string[] = [];
    const offsets: number[] = [];
    let spaceAt = -1;
    let keptEnd = start;
    let unit = start;
    const gapMustStay = (): boolean =>
      WOULD_JOIN.test(
        characters.slice(-2).join('') + GAP + draft.slice(unit, unit + 2).replaceAll(GAP, ' '),
      ) && !UNSEEN.test(post.slice(keptEnd, unit));
    for (const character of draft.slice(start, end)) {
      if (SPACE.test(character)) {
        if (spaceAt < 0) spaceAt = unit;
      } else if (character !== GAP) {
        if (spaceAt < 0 && keptEnd < unit && gapMustStay()) spaceAt = keptEnd;
        if (spaceAt >= 0 && characters.length > 0 && !NEEDS_NO_SPACE.test(characters.at(-1) + character)) {
          characters.push(' ');
          offsets.push(offsetOf(spaceAt));
        }
        spaceAt = -1;
        keptEnd = unit + character.length;
        characters.push(character);
        offsets.push(offsetOf(unit));
      }
      unit += character.length;
    }
    return { text: characters.join(''), offsets };
  };
}

/** Excerpts that do not overlap as one, in the post's order, with a space where something lay between them. */
export function joined(excerpts: Excerpt[]): Excerpt {
  const whole: Excerpt = { text: '', offsets: [] };
  for (const { text, offsets } of excerpts
    .filter(({ text }) => text)
    .sort((a, b) => a.offsets[0] - b.offsets[0])) {
    const next = (whole.offsets.at(-1) ?? Infinity) + 1;
    if (next < offsets[0]) {
      whole.text += ' ';
      whole.offsets.push(next);
    }
    whole.text += text;
    for (const offset of offsets) whole.offsets.push(offset);
  }
  return whole;
}

/** Converts the text's UTF-16 offsets to code points. */
function codePointOffsets(text: string): (unit: number) => number {
  if (!/[\ud800-\udbff]/.test(text)) return (unit) => unit;
  const offsets: number[] = [];
  let offset = 0;
  for (const character of text) {
    offsets.push(offset);
    if (character.length === 2) offsets.push(offset);
    offset++;
  }
  return (unit) => offsets[unit];
}
