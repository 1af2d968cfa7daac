import type { Line } from './line.js';
import type { Prose } from './text/prose.js';
import type { Span } from './text/span.js';

/** A line under examination. */
export class Draft {
  /** Folded, like the passage's. */
  readonly text: string;

  constructor(
    readonly prose: Prose,
    readonly line: Line,
    /** Words from outside the passage that will be printed with the line. */
    readonly frame = '',
  ) {
    this.text = line.reduce((text, { start, end, mark }) => text + mark + prose.text.slice(start, end), '');
  }

  get start(): number {
    return this.line[0].start;
  }

  get end(): number {
    return this.line[this.line.length - 1].end;
  }

  touches({ start, end }: Span): boolean {
    return start < end && this.line.some((stretch) => stretch.start < end && start < stretch.end);
  }

  /** Whether all of the span is there, with no mark put into it. */
  keeps({ start, end }: Span): boolean {
    let reached = start;
    for (const stretch of this.line) {
      if (stretch.start > reached || stretch.end <= reached) continue;
      if (reached > start && stretch.mark) return false;
      reached = stretch.end;
      if (reached >= end) return true;
    }
    return start >= end;
  }

  /** Whether the line or its frame has such words. */
  says(pattern: RegExp): boolean {
    return pattern.test(this.text) || pattern.test(this.frame);
  }

  /** The line's text from within a range. */
  textIn({ start, end }: Span): string {
    return this.line
      .map((stretch) => this.prose.text.slice(Math.max(start, stretch.start), Math.min(end, stretch.end)))
      .join('');
  }
}

export interface Breach {
  rule: string;
  /** Ways to mend it, the best first: what to put back. */
  restore?: Span[];
  /** Or what to strike out: a stray mark or connective. */
  strike?: Span;
}

export type Check = (draft: Draft) => Breach | undefined;
