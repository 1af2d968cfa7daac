import type { HostFeed } from '../inputs.js';
import { floats, type FloatTensor, indexList, indices, type IndexTensor, MASKED } from '../tensors.js';
import { CACHE_INPUTS, LAYOUT_INPUTS, PADDING_INPUTS } from './padded-attention.js';
import type { Prefix } from './prefix.js';
import type { RowSet, StepRows } from './step-rows.js';

/** For sequences with these numbers of rows. */
function slotsOf(counts: number[]): Record<'rowOfSlot' | 'slotOfRow', IndexTensor> {
  const slots = Math.max(...counts);
  const rowOfSlot = indices([counts.length, slots]);
  const slotOfRow: number[] = [];
  counts.forEach((count, sequence) => {
    for (let slot = sequence * slots; slot < sequence * slots + count; slot++)
      rowOfSlot.data[slot] = slotOfRow.push(slot) - 1;
  });
  return { rowOfSlot, slotOfRow: indexList(slotOfRow) };
}

/** [B, 1, 1, M] */
export function paddingMask(lengths: number[]): FloatTensor {
  const longest = Math.max(...lengths);
  const padding = floats([lengths.length, 1, 1, longest], MASKED);
  lengths.forEach((length, row) => padding.data.fill(0, row * longest, row * longest + length));
  return padding;
}

export const paddingFeed = (lengths: number[]): HostFeed =>
  PADDING_INPUTS.feed({ padding: paddingMask(lengths) });

/** The inputs of `PaddedAttention` for whole target sequences of these lengths. */
export function teacherForcedFeed(lengths: number[], heads: number): HostFeed {
  const slots = Math.max(...lengths);
  const mask = floats([1, 1, slots, slots]);
  for (let row = 0; row < slots; row++) mask.data.fill(MASKED, row * slots + row + 1, (row + 1) * slots);

  const layout = slotsOf(lengths);
  const cache = indices([lengths.length, heads, slots]);
  cache.data.forEach((_, cell) => {
    const [sequenceHead, slot] = [Math.floor(cell / slots), cell % slots];
    const row = layout.rowOfSlot.data[Math.floor(sequenceHead / heads) * slots + slot];
    cache.data[cell] = row * heads + (sequenceHead % heads);
  });
  return { ...LAYOUT_INPUTS.input.feed({ ...layout, mask }), ...CACHE_INPUTS.feed({ indices: cache }) };
}

/** A sequence's rows, and then their ancestors, each with its column. Abandoned branches are left out, and so leave the cache. */
function cacheColumns(rows: Prefix[]): Map<Prefix, number> {
  const columns = new Map(rows.map((prefix, column) => [prefix, column]));
  for (const { parent } of columns.keys())
    if (parent && !columns.has(parent)) columns.set(parent, columns.size);
  return columns;
}

/** [B, 1, K, S]: each row sees itself and its ancestors. */
function treeMask(sequences: Prefix[][], cached: Map<Prefix, number>[], columns: number): FloatTensor {
  const slots = Math.max(...sequences.map(({ length }) => length));
  const mask = floats([sequences.length, 1, slots, columns], MASKED);
  sequences.forEach((rows, sequence) =>
    rows.forEach((row, slot) => {
      for (let seen: Prefix | undefined = row; seen; seen = seen.parent)
        mask.data[(sequence * slots + slot) * columns + cached[sequence].get(seen)!] = 0;
    }),
  );
  return mask;
}

/** The first three axes of the cache. */
export interface CacheSize {
  sequences: number;
  heads: number;
  columns: number;
}

/** The inputs of `PaddedAttention` for a step whose rows are numbered, and the size that the cache will have after it. */
export function stepFeed(rows: StepRows, past: CacheSize): { feed: HostFeed; size: CacheSize } {
  const { input } = rows;
  const { heads } = past;
  const pastCells = past.sequences * heads * past.columns;
  const cached = input.map(cacheColumns);
  const columns = Math.max(...cached.map(({ size }) => size));

  const cache = indices([input.length, heads, columns]);
  cached.forEach((prefixes, sequence) =>
    prefixes.forEach((column, prefix) => {
      const [first, stride] =
        column < input[sequence].length
          ? [pastCells + prefix.row * heads, 1]
          : [prefix.cacheCell, past.columns];
      prefix.cacheCell = sequence * heads * columns + column;
      for (let head = 0; head < heads; head++)
        cache.data[prefix.cacheCell + head * columns] = first + head * stride;
    }),
  );

  const layoutOf = (set: RowSet): HostFeed =>
    LAYOUT_INPUTS[set].feed({
      ...slotsOf(rows[set].map(({ length }) => length)),
      mask: treeMask(rows[set], cached, columns),
    });
  return {
    size: { sequences: input.length, heads, columns },
    feed: { ...layoutOf('input'), ...layoutOf('output'), ...CACHE_INPUTS.feed({ indices: cache }) },
  };
}
