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
  private readonly copyable: Emission[] = [];
  /** For each lattice token, its place in `copyable`. */
  private readonly places: Int32Array;
  /** For each of `copyable`, a token that stands for it in `sourceProbabilities`, or -1 if it cannot be generated. */
  private readonly generableTokens: Int32Array;
  /** For each of `copyable`, its tokens' attention in the row being visited. */
  private readonly attended: Float64Array;
  private readonly sourceIds: Set<number>;

  constructor(
    copyable: Token[],
    private readonly vocabulary: Vocabulary,
    shortlist: number,
  ) {
    const places = new Map<string, number>();
    copyable.forEach(({ text }, token) => {
      const place = places.get(text);
      if (place !== undefined) return void this.copyable[place].tokens.push(token);
      const ids = [...text].map((character) => vocabulary.idOf(character));
      places.set(text, this.copyable.push({ text, ids, tokens: [token] }) - 1);
    });
    const ids = this.copyable.map(({ text }) => listedId(text, vocabulary, shortlist));
    this.places = new Int32Array(copyable.map(({ text }) => places.get(text)!));
    this.generableTokens = new Int32Array(
      ids.map((id, place) => (id === UNKNOWN ? -1 : this.copyable[place].tokens[0])),
    );
    this.attended = new Float64Array(ids.length);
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
    const { places, generableTokens, attended } = this;
    attended.fill(0);
    for (let token = 0; token < places.length; token++) attended[places[token]] += attention[first + token];
    for (let index = 0; index < attended.length; index++) {
      const copied = (1 - gate) * attended[index];
      const generated =
        generableTokens[index] < 0 ? 0 : gate * sourceProbabilities[first + generableTokens[index]];
      if (copied + generated <= least) continue;
      const { tokens } = this.copyable[index];
      const source = tokens.reduce((best, token) =>
        attention[first + token] > attention[first + best] ? token : best,
      );
      visitor(this.copyable[index], copied + generated, copied >= generated ? source : -1);
    }
  }
}
