import type { FloatTensor } from '#tensor';
import { type Window, wordsOf } from './window.js';

/** Entries, and a row of `vectors` for each. */
export interface Table {
  entries: string[];
  vectors: FloatTensor;
}

/** What the small selector has in place of BERT: its embeddings of characters, and its mean state in each common word. */
export class Lexicon {
  readonly width: number;
  private readonly rows: Map<string, number>[];

  constructor(
    readonly characters: Table,
    readonly words: Table,
  ) {
    this.width = characters.vectors.shape[1] + words.vectors.shape[1];
    this.rows = [characters, words].map(({ entries }) => new Map(entries.map((entry, row) => [entry, row])));
  }

  /** [characters, width]: each character's vector beside its word's, or zeros for one that is not listed. */
  featuresOf(window: Window): Float32Array {
    const features = new Float32Array([...window.lattice.text].length * this.width);
    let cell = 0;
    const write = ({ vectors: { data, shape } }: Table, row: number | undefined): void => {
      if (row !== undefined) features.set(data.subarray(row * shape[1], (row + 1) * shape[1]), cell);
      cell += shape[1];
    };
    for (const word of wordsOf(window)) {
      const row = this.rows[1].get(word);
      for (const character of word) {
        write(this.characters, this.rows[0].get(character.toLowerCase()));
        write(this.words, row);
      }
    }
    return features;
  }
}
