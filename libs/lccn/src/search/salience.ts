import { isWord, type Token } from '#lattice';

/** How often two neighbouring words that are both in a summary stay neighbours there, roughly. */
const STAY_TOGETHER = 0.6;

/** How many of a text's characters and character pairs the encoder expects a good summary to have too. */
export class Salience {
  /** By code point: its own chance, and that of the pair with each character before it. */
  private readonly chances = new Map<number, { alone: number; after: Map<number, number> }>();

  constructor(tokens: Token[], keywordScores: Float32Array) {
    const codeAt = (at: number): number => tokens[at].text.codePointAt(0)!;
    const expectPair = (at: number, chance: number): void => {
      const { after } = this.chances.get(codeAt(at))!;
      after.set(codeAt(at - 1), Math.max(chance, after.get(codeAt(at - 1)) ?? 0));
    };
    tokens.forEach((token, index) => {
      const score = keywordScores[index];
      if (isWord(token)) {
        for (let at = token.start + 1; at < token.end; at++) expectPair(at, score);
        return;
      }
      const known = this.chances.get(codeAt(index));
      if (known) known.alone = Math.max(known.alone, score);
      else this.chances.set(codeAt(index), { alone: score, after: new Map() });
      if (index > 0) expectPair(index, STAY_TOGETHER * Math.min(score, keywordScores[index - 1]));
    });
  }

  /** What `addition` adds to `text`. Each counts once, so the total depends on the text and not on its pieces. */
  gain(text: string, addition: string): number {
    let gain = 0;
    let last = [...text.slice(-2)].at(-1);
    for (const character of addition) {
      const chances = this.chances.get(character.codePointAt(0)!);
      if (chances) {
        const isNew = !text.includes(character);
        const pair = last === undefined ? undefined : chances.after.get(last.codePointAt(0)!);
        if (isNew) gain += chances.alone;
        if (pair && (isNew || !text.includes(last + character))) gain += pair;
      }
      text += character;
      last = character;
    }
    return gain;
  }
}

export const NO_SALIENCE = { gain: (): number => 0 };
