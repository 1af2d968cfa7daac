/** The ideographic space, and Unicode's half-width and full-width forms. */
const OTHER_WIDTH = /[\u3000\uFF01-\uFFEE]/;

/** A character in its usual width and in lower case. One character gives one, so places in a text stay. */
export function foldCharacter(character: string): string {
  if (character.length > 1) return character;
  const usual = OTHER_WIDTH.test(character) ? character.normalize('NFKC') : character;
  const folded = usual.toLowerCase().replace('ς', 'σ');
  return folded.length === 1 ? folded : character;
}

export const fold = (text: string): string => Array.from(text, foldCharacter).join('');

let spellings: Map<string, string[]> | undefined;

function allSpellings(): Map<string, string[]> {
  const found = new Map<string, string[]>();
  for (let code = 0; code <= 0xffff; code++) {
    const character = String.fromCharCode(code);
    const folded = foldCharacter(character);
    if (folded !== character) found.set(folded, [...(found.get(folded) ?? [folded]), character]);
  }
  return found;
}

/** Every character that folds to this one: g, G, ｇ and Ｇ for g. */
export function spellingsOf(folded: string): string[] {
  spellings ??= allSpellings();
  return spellings.get(folded) ?? [folded];
}
