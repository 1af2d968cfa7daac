import type { Pair } from './pair-files.js';

/** A corpus outside the JavaScript heap, which the collector would otherwise walk at every training step. */
export class PackedPairs {
  private constructor(
    private readonly bytes: Buffer,
    private readonly bounds: Uint32Array,
  ) {}

  static async from(pairs: AsyncIterable<Pair>): Promise<PackedPairs> {
    const records: Buffer[] = [];
    const bounds = [0];
    for await (const pair of pairs) {
      const record = Buffer.from(JSON.stringify(pair));
      bounds.push(bounds[records.push(record) - 1] + record.length);
    }
    return new PackedPairs(Buffer.concat(records), Uint32Array.from(bounds));
  }

  get length(): number {
    return this.bounds.length - 1;
  }

  at(index: number): Pair {
    return JSON.parse(this.bytes.toString('utf8', this.bounds[index], this.bounds[index + 1])) as Pair;
  }

  /** At most `most` pairs, evenly spread. */
  sample(most: number): Pair[] {
    const stride = Math.ceil(this.length / most);
    return Array.from({ length: Math.ceil(this.length / stride) }, (_, pair) => this.at(pair * stride));
  }
}
