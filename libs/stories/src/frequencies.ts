import { quantize, type Vector } from './vector.js';

export const REMEMBERED_FOUNDERS = 2000;
/** With these, no term's weight is zero in a database that is nearly empty. */
const UNSEEN_FOUNDERS = 20;

/**
 * Document frequencies among the latest posts that founded a story. If every post counted, a story that is
 * much told would wear out its own terms.
 */
export class DocumentFrequencies {
  private readonly founders: Int32Array[] = [];
  private readonly counts = new Map<number, number>();

  /** Oldest first. */
  constructor(founders: Vector[] = []) {
    for (const founder of founders) this.add(founder);
  }

  add({ terms }: Vector): void {
    for (const term of terms) this.counts.set(term, (this.counts.get(term) ?? 0) + 1);
    if (this.founders.push(terms) <= REMEMBERED_FOUNDERS) return;
    for (const term of this.founders.shift()!) {
      const count = this.counts.get(term)! - 1;
      if (count > 0) this.counts.set(term, count);
      else this.counts.delete(term);
    }
  }

  idf(term: number): number {
    return Math.log((this.founders.length + UNSEEN_FOUNDERS) / ((this.counts.get(term) ?? 0) + 1));
  }

  vectorOf(counts: Map<number, number>): Vector {
    const weights = new Map<number, number>();
    for (const [term, count] of counts) weights.set(term, (1 + Math.log(count)) * this.idf(term));
    return quantize(weights);
  }
}
