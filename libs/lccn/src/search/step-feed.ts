import { floats, type HostTensor, indexList, indices, MASKED } from '#engines';
import { rowLayoutFeed } from '../row-layout.js';
import { longest } from '../source-feed.js';
import type { Prefix } from './prefix.js';
import type { WordBeamSearch } from './word-beam.js';

/** A post's rows for this step, and then their ancestors. Abandoned branches are left out, and so leave the cache. */
function visiblePrefixes({ ready, feeding }: WordBeamSearch): { fresh: Prefix[]; prefixes: Prefix[] } {
  const live = [...ready, ...feeding];
  const depth = live[0]?.prefix.depth;
  const prefixes: Prefix[] = [];
  const see = (prefix: Prefix | undefined): void => {
    if (!prefix || prefix.seenAtDepth === depth) return;
    prefix.seenAtDepth = depth;
    prefix.column = prefixes.push(prefix) - 1;
  };
  for (const { prefix } of live) see(prefix);
  const fresh = prefixes.slice();
  for (const prefix of prefixes) see(prefix.parent);
  return { fresh, prefixes };
}

/** [B, 1, K, S]: each row sees itself and its ancestors. */
function ancestryOf(posts: Prefix[][], columns: number): HostTensor {
  const slots = longest(posts);
  const ancestry = floats([posts.length, 1, slots, columns], MASKED);
  posts.forEach((rows, post) =>
    rows.forEach((row, slot) => {
      for (let seen: Prefix | undefined = row; seen; seen = seen.parent)
        ancestry.data[(post * slots + slot) * columns + seen.column] = 0;
    }),
  );
  return ancestry;
}

/** The first three axes of the decoder's cache. */
export interface CacheSize {
  posts: number;
  heads: number;
  columns: number;
}

/** Algorithm 1's line 7, for both beams of every post. Returns the size that the cache will have after it. */
export function stepFeed(
  searches: WordBeamSearch[],
  past: CacheSize,
): { feed: Record<string, HostTensor>; size: CacheSize } {
  const { heads } = past;
  const pastCells = past.posts * heads * past.columns;
  const posts = searches.map(visiblePrefixes);
  const columns = longest(posts.map(({ prefixes }) => prefixes));
  const fedByPost = posts.map(({ fresh }) => fresh);
  const askedByPost = searches.map(({ ready }) => ready.map(({ prefix }) => prefix));
  // The graph needs a row to answer for, even when every hypothesis is feeding a word.
  if (longest(askedByPost) === 0) {
    const post = fedByPost.findIndex(({ length }) => length > 0);
    askedByPost[post].push(fedByPost[post][0]);
  }

  const visibleHeads = indices([posts.length, heads, columns]);
  const fed: Prefix[] = [];
  const askedRows: number[] = [];
  const askedPosts: number[] = [];
  posts.forEach(({ fresh, prefixes }, post) => {
    for (const prefix of askedByPost[post]) {
      askedRows.push(fed.length + prefix.column);
      askedPosts.push(post);
    }
    prefixes.forEach((prefix, column) => {
      const isFresh = column < fresh.length;
      const first = isFresh ? pastCells + (fed.push(prefix) - 1) * heads : prefix.cacheCell;
      const stride = isFresh ? 1 : past.columns;
      prefix.cacheCell = post * heads * columns + column;
      for (let head = 0; head < heads; head++)
        visibleHeads.data[prefix.cacheCell + head * columns] = first + head * stride;
    });
  });

  const counts = (rows: Prefix[][]): number[] => rows.map(({ length }) => length);
  return {
    size: { posts: posts.length, heads, columns },
    feed: {
      ...rowLayoutFeed('fed', counts(fedByPost)),
      ...rowLayoutFeed('asked', counts(askedByPost)),
      fedAncestry: ancestryOf(fedByPost, columns),
      askedAncestry: ancestryOf(askedByPost, columns),
      visibleHeads,
      fedIds: indexList(fed.map(({ id }) => id)),
      fedPositions: indexList(fed.map(({ depth }) => depth)),
      askedRows: indexList(askedRows),
      askedPosts: indexList(askedPosts),
    },
  };
}
