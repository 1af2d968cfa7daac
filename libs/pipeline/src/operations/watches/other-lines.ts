/** A line repeats another if that has this share of its pairs of characters. */
const REPEAT = 0.6;

function pairsOf(title: string): string[] {
  const characters = [...title.replace(/[^\p{L}\p{N}]/gu, '')];
  return characters.slice(1).map((second, at) => characters[at] + second);
}

/** The posts whose titles add to the first line and to each other. */
export function otherLines<Post extends { title: string }>(first: Post, posts: Post[]): Post[] {
  const told = new Set(pairsOf(first.title));
  return posts.filter(({ title }) => {
    const pairs = pairsOf(title);
    if (pairs.filter((pair) => told.has(pair)).length >= REPEAT * pairs.length) return false;
    for (const pair of pairs) told.add(pair);
    return true;
  });
}
