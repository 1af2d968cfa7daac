/** A post's TF-IDF weights, as of when it came. They are bytes, so that a stored vector is exactly the same. */
export interface Vector {
  terms: Int32Array;
  weights: Uint8Array;
}

export function quantize(weights: Map<number, number>): Vector {
  const scale = 255 / Math.max(...weights.values());
  return {
    terms: Int32Array.from(weights.keys()),
    weights: Uint8Array.from(weights.values(), (weight) => Math.round(weight * scale)),
  };
}

export function encodeVector({ terms, weights }: Vector): Buffer {
  const bytes = Buffer.alloc(5 * terms.length);
  terms.forEach((term, index) => bytes.writeInt32LE(term, 4 * index));
  bytes.set(weights, 4 * terms.length);
  return bytes;
}

export function decodeVector(bytes: Buffer): Vector {
  const terms = new Int32Array(bytes.length / 5).map((_, index) => bytes.readInt32LE(4 * index));
  return { terms, weights: bytes.subarray(4 * terms.length) };
}

const lengthOf = ({ weights }: Vector): number =>
  Math.sqrt(weights.reduce((sum, weight) => sum + weight * weight, 0));

/** A sum of vectors, each scaled to length 1. */
export class Centroid {
  private readonly sums = new Map<number, number>();
  private squares = 0;

  constructor(vectors: Vector[]) {
    for (const vector of vectors) this.add(vector);
  }

  get length(): number {
    return Math.sqrt(this.squares);
  }

  weightOf(term: number): number {
    return this.sums.get(term) ?? 0;
  }

  add(vector: Vector): void {
    const length = lengthOf(vector);
    for (let index = 0; index < vector.terms.length; index++) {
      const before = this.weightOf(vector.terms[index]);
      const after = before + vector.weights[index] / length;
      this.sums.set(vector.terms[index], after);
      this.squares += after * after - before * before;
    }
  }

  cosine(vector: Vector): number {
    let dot = 0;
    for (let index = 0; index < vector.terms.length; index++)
      dot += vector.weights[index] * this.weightOf(vector.terms[index]);
    return dot / lengthOf(vector) / this.length;
  }

  cosineWith(other: Centroid): number {
    let dot = 0;
    for (const [term, sum] of this.sums) dot += sum * other.weightOf(term);
    return dot / this.length / other.length;
  }
}
