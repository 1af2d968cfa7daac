/** Code points [start, end) of a text. */
export interface Span {
  start: number;
  end: number;
}

export const span = (start: number, end: number): Span => ({ start, end });

export const overlap = (a: Span, b: Span): boolean => a.start < b.end && b.start < a.end;

export const lastOf = ({ end }: Span): Span => span(end - 1, end);
