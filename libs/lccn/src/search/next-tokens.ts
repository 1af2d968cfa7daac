import type { Token } from '#lattice';
import { END, UNKNOWN, type Vocabulary } from '../vocabulary.js';

/** Something that the decoder can write in one step. The end mark has no text. */
export interface Emission {
  text: string;
  /** The ids that are fed to the decoder for it, one for each character. */
  ids: number[];
  /** The lattice tokens that have this text. */
  tokens: number[];
}

/** The step graph's outputs, a row for each hypothesis that was asked. */
export interface StepOutputs {
  topProbabilities: Float32Array;
  topIds: Int32Array;
  top: number;
  copy?: { gate: Float32Array; attention: Float32Array; sourceProbabilities: Float32Array; tokens: number };
}

/** `copiedFrom` is the token with the most attention, or -1 where generating is the larger term. */
type Visitor = (emission: Emission, probability: number, copiedFrom: number) => void;

const END_MARK: Emission = { text: '', ids: [], tokens: [] };

export const listedId = (text: string, vocabulary: Vocabulary, shortlist: number): number =>
  vocabulary.idOf(text) < shortlist ? vocabulary.idOf(text) : UNKNOWN;

/** Eq. 8 for one post. */
export class NextTokens {
  private readonly copyable: Emission[];
  private readonly isGenerable: boolean[];
  private readonly sourceIds: Set<number>;

  constructor(
    copyable: Token[],
    private readonly vocabulary: Vocabulary,
    shortlist: number,
  ) {
    const emissions = new Map<string, Emission>();
    copyable.forEach(({ text }, token) => {
      const known = emissions.get(text);
      if (known) known.tokens.push(token);
      else
        emissions.set(text, {
          text,
          ids: Array.from(text, (character) => vocabulary.idOf(character)),
          tokens: [token],
        });
    });
    this.copyable = [...emissions.values()];
    const ids = this.copyable.map(({ text }) => listedId(text, vocabulary, shortlist));
    this.isGenerable = ids.map((id) => id !== UNKNOWN);
    this.sourceIds = new Set(ids);
  }

  /** Visits what has a probability above `least`. UNK is never among it. */
  visit(
    { topProbabilities, topIds, top, copy }: StepOutputs,
    row: number,
    least: number,
    visitor: Visitor,
  ): void {
    const gate = copy ? copy.gate[row] : 1;
    for (let cell = row * top; cell < (row + 1) * top && gate * topProbabilities[cell] > least; cell++) {
      const id = topIds[cell];
      if (id === END) visitor(END_MARK, gate * topProbabilities[cell], -1);
      else if (this.vocabulary.isCharacter(id) && !this.sourceIds.has(id)) {
        visitor(
          { text: this.vocabulary.tokens[id], ids: [id], tokens: [] },
          gate * topProbabilities[cell],
          -1,
        );
      }
    }
    if (!copy) return;

    const { attention, sourceProbabilities } = copy;
    const first = row * copy.tokens;
    for (let index = 0; index < this.copyable.length; index++) {
      const { tokens } = this.copyable[index];
      let attended = 0;
      for (let place = 0; place < tokens.length; place++) attended += attention[first + tokens[place]];
      const copied = (1 - gate) * attended;
      const generated = this.isGenerable[index] ? gate * sourceProbabilities[first + tokens[0]] : 0;
      if (copied + generated <= least) continue;
      const source = tokens.reduce((best, token) =>
        attention[first + token] > attention[first + best] ? token : best,
      );
      visitor(this.copyable[index], copied + generated, copied >= generated ? source : -1);
    }
  }
}
