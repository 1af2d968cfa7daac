import { floats, type HostTensor, indexList, indices, MASKED } from '#engines';
import { rowLayoutFeed } from '../row-layout.js';
import type { Prefix } from './prefix.js';
import type { WordBeamSearch } from './word-beam.js';

/** A post's rows for this step, and then their ancestors. Abandoned branches are left out, and so leave the cache. */
function visiblePrefixes({ ready, feeding }: WordBeamSearch): { fresh: number; prefixes: Prefix[] } {
  const live = [...ready, ...feeding];
  const depth = live[0]?.prefix.depth;
  const prefixes: Prefix[] = [];
  const see = (prefix: Prefix | undefined): void => {
    if (!prefix || prefix.seenAtDepth === depth) return;
    prefix.seenAtDepth = depth;
    prefix.column = prefixes.push(prefix) - 1;
  };
  for (const { prefix } of live) see(prefix);
  const fresh = prefixes.length;
  for (const prefix of prefixes) see(prefix.parent);
  return { fresh, prefixes };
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
  const slots = Math.max(...posts.map(({ fresh }) => fresh));
  const columns = Math.max(...posts.map(({ prefixes }) => prefixes.length));
  const visibleHeads = indices([posts.length, heads, columns]);
  const ancestry = floats([posts.length, 1, slots, columns], MASKED);
  const fed: Prefix[] = [];
  const askedRows: number[] = [];
  const askedPosts: number[] = [];

  posts.forEach(({ fresh, prefixes }, post) => {
    for (const { prefix } of searches[post].ready) {
      askedRows.push(fed.length + prefix.column);
      askedPosts.push(post);
    }
    prefixes.forEach((prefix, column) => {
      const [first, stride] =
        column < fresh ? [pastCells + (fed.push(prefix) - 1) * heads, 1] : [prefix.cacheCell, past.columns];
      prefix.cacheCell = post * heads * columns + column;
      for (let head = 0; head < heads; head++)
        visibleHeads.data[prefix.cacheCell + head * columns] = first + head * stride;
      for (let seen: Prefix | undefined = prefix; seen && column < fresh; seen = seen.parent) {
        ancestry.data[(post * slots + column) * columns + seen.column] = 0;
      }
    });
  });

  // The graph needs a row to answer for, even when every hypothesis is feeding a word.
  const askedCounts = searches.map(({ ready }) => ready.length);
  if (askedRows.length === 0) [askedCounts[0], askedRows[0], askedPosts[0]] = [1, 0, 0];
  return {
    size: { posts: posts.length, heads, columns },
    feed: {
      ...rowLayoutFeed(
        'fed',
        posts.map(({ fresh }) => fresh),
      ),
      ...rowLayoutFeed('asked', askedCounts),
      visibleHeads,
      ancestry,
      fedIds: indexList(fed.map(({ id }) => id)),
      fedPositions: indexList(fed.map(({ depth }) => depth)),
      askedRows: indexList(askedRows),
      askedPosts: indexList(askedPosts),
    },
  };
}
