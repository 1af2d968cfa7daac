import type { Breach, Draft } from '../draft.js';
import { type Span, span } from '../text/span.js';

/** A line that keeps anything of the scope must keep all of the anchor. */
export interface Tie {
  rule: string;
  scope: Span;
  anchor: Span;
  /** Another way to satisfy it. */
  unless?: (draft: Draft) => boolean;
  /** What to put back, the best first, where the bare anchor would read badly. */
  restore?: Span[];
  /** The anchor comes back with all that lies between it and the line, or it would fall on the wrong word. */
  bridges?: boolean;
}

/** No scope is longer, so that a passage without punctuation still costs linear time. */
export const REACH = 240;
const BUCKET = 16;

function bridge({ prose, line }: Draft, anchor: Span, scope: Span): Span {
  const kept = line.find(({ end }) => end > scope.start)!;
  return span(prose.wordAt(anchor.start).start, Math.max(anchor.end, kept.start));
}

/** Ties, found by where their scopes lie. */
export class Ties {
  private readonly buckets: (Tie[] | undefined)[] = [];

  constructor(ties: Tie[]) {
    for (const tie of ties) {
      const { scope, anchor } = tie;
      const start = Math.max(scope.start, anchor.start - REACH);
      const end = Math.min(scope.end, anchor.end + REACH);
      for (let bucket = Math.floor(start / BUCKET); bucket * BUCKET < end; bucket++)
        (this.buckets[bucket] ??= []).push(tie);
    }
  }

  /** The first tie that the line breaks, among the rules that are held. */
  breach(draft: Draft, holds: (rule: string) => boolean): Breach | undefined {
    let bucket = 0;
    for (const { start, end } of draft.line) {
      for (bucket = Math.max(bucket, Math.floor(start / BUCKET)); bucket * BUCKET < end; bucket++) {
        for (const { rule, scope, anchor, unless, restore, bridges } of this.buckets[bucket] ?? []) {
          if (draft.touches(scope) && !draft.keeps(anchor) && holds(rule) && !unless?.(draft))
            return { rule, restore: restore ?? [bridges ? bridge(draft, anchor, scope) : anchor] };
        }
      }
    }
    return undefined;
  }
}

/** All of it or none. */
export const whole = (rule: string, piece: Span): Tie => ({ rule, scope: piece, anchor: piece });
