import { MAX_WORD_LENGTH } from '#lattice';
import type { Rules } from './summary-rules.js';

/** Holds the search to a selector's lines, so that it finds each one's probability over all its segmentations. */
export class ProposalRules implements Rules {
  constructor(private readonly lines: string[]) {}

  continuations(text: string): Set<string> {
    const additions = new Set<string>();
    for (const line of this.lines.filter((one) => one.startsWith(text))) {
      if (line === text) additions.add('');
      let addition = '';
      for (const character of [...line.slice(text.length, text.length + 2 * MAX_WORD_LENGTH)].slice(
        0,
        MAX_WORD_LENGTH,
      ))
        additions.add((addition += character));
    }
    return additions;
  }

  allow(text: string): boolean {
    return this.lines.some((line) => line.startsWith(text));
  }

  allowEnd(text: string): boolean {
    return this.lines.includes(text);
  }
}
