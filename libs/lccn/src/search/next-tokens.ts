import type { Token } from '#lattice';
import { copyProbability, tokenProbability } from '../network/decoder.js';
import { END, UNKNOWN, type Vocabulary } from '../vocabulary.js';

/** Something that the decoder can write in one step. The end mark has no text. */
export interface Emission {
  text: string;
  /** The ids that are fed to the decoder for it, one for each character. */
  ids: number[];
  /** The lattice tokens that have this text. */
  tokens: number[];
}

/** The step graph's outputs, a row for each hypothesis of the character beam. */
export interface StepOutputs {
  topProbabilities: Float32Array;
  topIds: Int32Array;
  top: number;
  copy?: { gate: Float32Array; attention: Float32Array; sourceProbabilities: Float32Array; tokens: number };
}

/** `copiedFrom` is the token with the most attention, or -1 where generating is the larger term. */
type Visitor = (emission: Emission, probability: number, copiedFrom: number) => void;

const END_MARK: Emission = { text: '', ids: [], tokens: [] };

export const shortlistId = (text: string, vocabulary: Vocabulary, shortlist: number): number =>
  vocabulary.idOf(text) < shortlist ? vocabulary.idOf(text) : UNKNOWN;

/** The tokens that can come next in one post's summary, with their probabilities by Eq. 8. */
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
    const ids = this.copyable.map(({ text }) => shortlistId(text, vocabulary, shortlist));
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
    for (let cell = row * top; cell < (row + 1) * top; cell++) {
      const probability = tokenProbability(gate, topProbabilities[cell], 0);
      if (!(probability > least)) break;
      const id = topIds[cell];
      if (id === END) visitor(END_MARK, probability, -1);
      else if (this.vocabulary.isCharacter(id) && !this.sourceIds.has(id))
        visitor({ text: this.vocabulary.tokens[id], ids: [id], tokens: [] }, probability, -1);
    }
    if (!copy) return;

    const { attention, sourceProbabilities } = copy;
    const first = row * copy.tokens;
    const { places, generableTokens, attended } = this;
    attended.fill(0);
    for (let token = 0; token < places.length; token++) attended[places[token]] += attention[first + token];
    for (let index = 0; index < attended.length; index++) {
      const generated = generableTokens[index] < 0 ? 0 : sourceProbabilities[first + generableTokens[index]];
      const probability = tokenProbability(gate, generated, attended[index]);
      if (probability <= least) continue;
      const isCopied = copyProbability(gate) * attended[index] >= gate * generated;
      const { tokens } = this.copyable[index];
      const source = tokens.reduce((best, token) =>
        attention[first + token] > attention[first + best] ? token : best,
      );
      visitor(this.copyable[index], probability, isCopied ? source : -1);
    }
  }
}
