import { floats, type HostTensor, indices, MASKED } from '#tensor';
import { rowLayoutFeed } from '../row-layout.js';
import { longest } from '../source-feed.js';
import type { Prefix } from './prefix.js';
import type { StepRows } from './step-rows.js';

/** A post's rows, and then their ancestors, each with its column. Abandoned branches are left out, and so leave the cache. */
function visibleColumns(fed: Prefix[]): Map<Prefix, number> {
  const columns = new Map(fed.map((prefix, column) => [prefix, column]));
  for (const { parent } of columns.keys())
    if (parent && !columns.has(parent)) columns.set(parent, columns.size);
  return columns;
}

/** [B, 1, K, S]: each row sees itself and its ancestors. */
function ancestryOf(posts: Prefix[][], visible: Map<Prefix, number>[], columns: number): HostTensor {
  const slots = longest(posts);
  const ancestry = floats([posts.length, 1, slots, columns], MASKED);
  posts.forEach((rows, post) =>
    rows.forEach((row, slot) => {
      for (let seen: Prefix | undefined = row; seen; seen = seen.parent)
        ancestry.data[(post * slots + slot) * columns + visible[post].get(seen)!] = 0;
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

/** The inputs of `PaddedAttention` for a step, and the size that the cache will have after it. */
export function paddedFeed(
  { fed, asked }: StepRows,
  past: CacheSize,
): { feed: Record<string, HostTensor>; size: CacheSize } {
  const { heads } = past;
  const pastCells = past.posts * heads * past.columns;
  const visible = fed.map(visibleColumns);
  const columns = Math.max(...visible.map(({ size }) => size));

  // Indices among the past's heads, and then the new rows'.
  const visibleHeads = indices([fed.length, heads, columns]);
  visible.forEach((prefixes, post) =>
    prefixes.forEach((column, prefix) => {
      const [first, stride] =
        column < fed[post].length ? [pastCells + prefix.row * heads, 1] : [prefix.cacheCell, past.columns];
      prefix.cacheCell = post * heads * columns + column;
      for (let head = 0; head < heads; head++)
        visibleHeads.data[prefix.cacheCell + head * columns] = first + head * stride;
    }),
  );

  const counts = (posts: Prefix[][]): number[] => posts.map(({ length }) => length);
  return {
    size: { posts: fed.length, heads, columns },
    feed: {
      ...rowLayoutFeed('fed', counts(fed)),
      ...rowLayoutFeed('asked', counts(asked)),
      fedAncestry: ancestryOf(fed, visible, columns),
      askedAncestry: ancestryOf(asked, visible, columns),
      visibleHeads,
    },
  };
}
