import type { Rules } from './summary-rules.js';

/** Holds the search to a selector's lines, so that it finds each one's probability over all its segmentations. */
export class ProposalRules implements Rules {
  constructor(private readonly lines: string[]) {}

  mayFollow(text: string, addition: string): boolean {
    return this.lines.some((line) => line.startsWith(addition, text.length) && line.startsWith(text));
  }

  allow(text: string): boolean {
    return this.mayFollow('', text);
  }

  allowEnd(text: string): boolean {
    return this.lines.includes(text);
  }
}
