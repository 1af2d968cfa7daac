export const UNKNOWN = 0;
export const END = 1;
const styleToken = (style: string): string => `<style:${style}>`;

/** UNK, the end mark, a start mark for each style, and then characters from the most frequent down. */
export class Vocabulary {
  private readonly ids: Map<string, number>;
  readonly styles: string[];

  constructor(readonly tokens: string[]) {
    this.ids = new Map(tokens.map((token, id) => [token, id]));
    this.styles = tokens.flatMap((token) => /^<style:(.+)>$/.exec(token)?.[1] ?? []);
  }

  static of(styles: string[], characters: string[]): Vocabulary {
    return new Vocabulary(['<unk>', '<end>', ...styles.map(styleToken), ...characters]);
  }

  get size(): number {
    return this.tokens.length;
  }

  idOf(character: string): number {
    return this.ids.get(character) ?? UNKNOWN;
  }

  isCharacter(id: number): boolean {
    return id > END + this.styles.length;
  }

  startOf(style: string): number {
    const id = this.ids.get(styleToken(style));
    if (id === undefined)
      throw new Error(`the model has no style "${style}"; it has ${this.styles.join(', ')}`);
    return id;
  }
}
