/** Code points [start, end) of a text. */
export interface Span {
  start: number;
  end: number;
}

export const span = (start: number, end: number): Span => ({ start, end });

export const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

export const lastOf = ({ end }: Span): Span => span(end - 1, end);

/** How many of the spans, which are in order, start before a position. */
export function countBefore(spans: Span[], position: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].start < position) low = middle + 1;
    else high = middle;
  }
  return low;
}
