export interface PiecedText {
  /** With [CLS] and [SEP]. */
  ids: number[];
  /** For each character of the text, the place in `ids` of its piece; [CLS]'s for white space. */
  placeOfCharacter: number[];
}

/** A letter as BERT sees it, and the character of the text that it came from. */
interface Letter {
  letter: string;
  origin: number;
}

const IDEOGRAPHS =
  '\\u3400-\\u4dbf\\u4e00-\\u9fff\\uf900-\\ufaff\\u{20000}-\\u{2a6df}\\u{2a700}-\\u{2ceaf}\\u{2f800}-\\u{2fa1f}';
const STANDS_ALONE = new RegExp(`[${IDEOGRAPHS}\\p{P}!-/:-@[-\`{-~]`, 'u');
const DROPPED = /[\p{Cc}\p{Cf}\p{Co}\ufffd]/u;
const LONGEST_WORD = 100;

/** BERT's tokenizer, keeping track of which characters each piece covers. */
export class WordPieces {
  private readonly ids: Map<string, number>;

  constructor(
    vocabulary: string[],
    private readonly lowerCase: boolean,
  ) {
    this.ids = new Map(vocabulary.map((piece, id) => [piece, id]));
  }

  idOf(piece: string): number | undefined {
    return this.ids.get(piece);
  }

  encode(text: string): PiecedText {
    const characters = [...text];
    const ids = [this.ids.get('[CLS]')!];
    const placeOfCharacter = characters.map(() => 0);
    for (const word of this.wordsOf(characters)) {
      for (const { id, letters } of this.piecesOf(word)) {
        for (const { origin } of letters) placeOfCharacter[origin] = ids.length;
        ids.push(id);
      }
    }
    return { ids: [...ids, this.ids.get('[SEP]')!], placeOfCharacter };
  }

  private wordsOf(characters: string[]): Letter[][] {
    const words: Letter[][] = [[]];
    characters.forEach((character, origin) => {
      if (/[\t\n\r\p{Z}]/u.test(character)) words.push([]);
      else if (!DROPPED.test(character)) {
        const folded = this.lowerCase
          ? character
              .normalize('NFD')
              .replace(/\p{Mn}/gu, '')
              .toLowerCase()
          : character;
        const letters = [...folded].map((letter) => ({ letter, origin }));
        if (STANDS_ALONE.test(character)) words.push(letters, []);
        else words[words.length - 1].push(...letters);
      }
    });
    return words;
  }

  /** Longest match first; a word with any part that has no piece is [UNK] as a whole. */
  private piecesOf(word: Letter[]): { id: number; letters: Letter[] }[] {
    const unknown = [{ id: this.ids.get('[UNK]')!, letters: word }];
    if (word.length > LONGEST_WORD) return unknown;
    const pieces = [];
    for (let start = 0, end = word.length; start < word.length;) {
      if (end === start) return unknown;
      const letters = word.slice(start, end);
      const id = this.ids.get((start > 0 ? '##' : '') + letters.map(({ letter }) => letter).join(''));
      if (id === undefined) end--;
      else {
        pieces.push({ id, letters });
        [start, end] = [end, word.length];
      }
    }
    return pieces;
  }
}
