import { isWord, type Token } from '#lattice';

/** How often two neighbouring words that are both in a summary stay neighbours there, roughly. */
const STAY_TOGETHER = 0.6;

/** How many of a text's characters and character pairs the encoder expects a good summary to have too. */
export class Salience {
  private readonly chances = new Map<string, number>();

  constructor(tokens: Token[], keywordScores: Float32Array) {
    const expect = (text: string, chance: number): void => {
      if (chance > (this.chances.get(text) ?? 0)) this.chances.set(text, chance);
    };
    tokens.forEach((token, index) => {
      const score = keywordScores[index];
      if (isWord(token)) {
        for (let at = token.start + 1; at < token.end; at++)
          expect(tokens[at - 1].text + tokens[at].text, score);
        return;
      }
      expect(token.text, score);
      if (index > 0)
        expect(
          tokens[index - 1].text + token.text,
          STAY_TOGETHER * Math.min(score, keywordScores[index - 1]),
        );
    });
  }

  /** What `addition` adds to `text`. Each counts once, so the total depends on the text and not on its pieces. */
  gain(text: string, addition: string): number {
    let gain = 0;
    for (const character of addition) {
      const pair = text.slice(-1) + character;
      if (!text.includes(character)) gain += this.chances.get(character) ?? 0;
      if (text !== '' && !text.includes(pair)) gain += this.chances.get(pair) ?? 0;
      text += character;
    }
    return gain;
  }
}
