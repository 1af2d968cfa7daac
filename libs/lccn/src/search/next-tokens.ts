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

/** What is generated to write a text with these ids: UNK for a word, and for a character beyond the shortlist. */
export const shortlistId = (ids: number[], shortlist: number): number =>
  ids.length === 1 && ids[0] < shortlist ? ids[0] : UNKNOWN;

/** The tokens that can come next in one post's summary, with their probabilities by Eq. 8. */
export class NextTokens {
  private readonly copyable: Emission[] = [];
  /** For each text, its place in `copyable`. */
  private readonly places = new Map<string, number>();
  /** For each of `copyable`, a token that stands for it in `sourceProbabilities`, or -1 if it cannot be generated. */
  private readonly generableTokens: Int32Array;
  private readonly sourceIds: Set<number>;

  constructor(
    copyable: Token[],
    private readonly vocabulary: Vocabulary,
    shortlist: number,
  ) {
    const { places } = this;
    const characterIds: number[] = [];
    copyable.forEach(({ text, start, end }, token) => {
      if (end - start === 1) characterIds[start] = vocabulary.idOf(text);
      const place = places.get(text);
      if (place !== undefined) return void this.copyable[place].tokens.push(token);
      const ids = characterIds.slice(start, end);
      places.set(text, this.copyable.push({ text, ids, tokens: [token] }) - 1);
    });
    const ids = this.copyable.map(({ ids }) => shortlistId(ids, shortlist));
    this.generableTokens = new Int32Array(
      ids.map((id, place) => (id === UNKNOWN ? -1 : this.copyable[place].tokens[0])),
    );
    this.sourceIds = new Set(ids);
  }

  /** Visits what has a probability above `least` and, if that is given, is `wanted`. UNK is never among it. */
  visit(
    { topProbabilities, topIds, top, copy }: StepOutputs,
    row: number,
    { least, wanted }: { least: number; wanted?: Set<string> },
    visitor: Visitor,
  ): void {
    const gate = copy ? copy.gate[row] : 1;
    for (let cell = row * top; cell < (row + 1) * top; cell++) {
      const probability = tokenProbability(gate, topProbabilities[cell], 0);
      if (!(probability > least)) break;
      const id = topIds[cell];
      if (wanted && !wanted.has(id === END ? '' : this.vocabulary.tokens[id])) continue;
      if (id === END) visitor(END_MARK, probability, -1);
      else if (this.vocabulary.isCharacter(id) && !this.sourceIds.has(id))
        visitor({ text: this.vocabulary.tokens[id], ids: [id], tokens: [] }, probability, -1);
    }
    if (!copy) return;

    const { attention, sourceProbabilities } = copy;
    const first = row * copy.tokens;
    const { copyable, generableTokens } = this;
    const places =
      wanted && [...wanted].map((text) => this.places.get(text)).filter((place) => place !== undefined);
    for (let next = 0; next < (places ?? copyable).length; next++) {
      const place = places ? places[next] : next;
      const { tokens } = copyable[place];
      let attended = 0;
      for (let token = 0; token < tokens.length; token++) attended += attention[first + tokens[token]];
      const generated = generableTokens[place] < 0 ? 0 : sourceProbabilities[first + generableTokens[place]];
      const probability = tokenProbability(gate, generated, attended);
      if (probability <= least) continue;
      const isCopied = copyProbability(gate) * attended >= gate * generated;
      const source = tokens.reduce((best, token) =>
        attention[first + token] > attention[first + best] ? token : best,
      );
      visitor(copyable[place], probability, isCopied ? source : -1);
    }
  }
}
