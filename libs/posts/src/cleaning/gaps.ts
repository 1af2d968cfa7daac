/** Cleaning overwrites what it deletes with this, so that everything else stays at its offset. */
export const GAP = '\0';

/** UTF-16 units [start, end) of a post. */
export interface Range {
  start: number;
  end: number;
}

export interface Excerpt {
  text: string;
  /** For each code point of `text`, its offset in the post, in code points. */
  offsets: number[];
}

export const erase = (text: string, pattern: RegExp): string =>
  text.replace(pattern, (found) => GAP.repeat(found.length));

const SPACE = /\s/;
/** Chinese punctuation carries its own spacing. */
const NEEDS_NO_SPACE = /[，。！？；：、（）《》【】「」]/;

/** What is left of a range, with its white space collapsed. */
export function excerpt(draft: string, { start, end }: Range, offsetOf: (unit: number) => number): Excerpt {
  const characters: string[] = [];
  const offsets: number[] = [];
  let spaceAt = -1;
  let unit = start;
  for (const character of draft.slice(start, end)) {
    if (SPACE.test(character)) {
      if (spaceAt < 0) spaceAt = unit;
    } else if (character !== GAP) {
      if (spaceAt >= 0 && characters.length > 0 && !NEEDS_NO_SPACE.test(characters.at(-1) + character)) {
        characters.push(' ');
        offsets.push(offsetOf(spaceAt));
      }
      spaceAt = -1;
      characters.push(character);
      offsets.push(offsetOf(unit));
    }
    unit += character.length;
  }
  return { text: characters.join(''), offsets };
}

/** Converts the text's UTF-16 offsets to code points. */
export function codePointOffsets(text: string): (unit: number) => number {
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
