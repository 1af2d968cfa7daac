const pairsAmong = (labels: string[]): number => {
  const sizes = new Map<string, number>();
  for (const label of labels) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  return [...sizes.values()].reduce((pairs, size) => pairs + (size * (size - 1)) / 2, 0);
};

/** Of the pairs of posts that share a story, how many should, and how many of those that should, do. */
export function pairwise(
  posts: { expected: string; found: string }[],
): Record<'precision' | 'recall' | 'f1', number> {
  const expected = pairsAmong(posts.map((post) => post.expected));
  const found = pairsAmong(posts.map((post) => post.found));
  const right = pairsAmong(posts.map((post) => JSON.stringify([post.expected, post.found])));
  return { precision: right / found, recall: right / expected, f1: (2 * right) / (found + expected) };
}
