interface Extent {
  start: number;
  end: number;
}

export const relationCount = (radius: number): number => 2 * radius + 4;

/** Table II: where `other` stands, seen from `token`. `radius` is the paper's r. */
export function relativePosition(token: Extent, other: Extent, radius: number): number {
  // First, because the table's other rows overlap for equal spans.
  if (token.start === other.start && token.end === other.end) return radius;
  if (other.end <= token.start) return Math.max(0, radius - 1 - (token.start - other.end));
  if (token.end <= other.start) return Math.min(2 * radius, radius + 1 + (other.start - token.end));
  if (other.start <= token.start && token.end <= other.end) return 2 * radius + 1;
  if (token.start <= other.start && other.end <= token.end) return 2 * radius + 2;
  return 2 * radius + 3;
}
