import { type HostTensor, indexList, indices } from '#tensor';
import type { RowSet } from './network/decoder.js';

/** The inputs with which `PaddedAttention` pads and packs the rows of posts with these numbers of rows. */
export function rowLayoutFeed(name: RowSet, counts: number[]): Record<string, HostTensor> {
  const slots = Math.max(...counts);
  const rowOfSlot = indices([counts.length, slots]);
  const slotOfRow: number[] = [];
  counts.forEach((count, post) => {
    for (let slot = post * slots; slot < post * slots + count; slot++)
      rowOfSlot.data[slot] = slotOfRow.push(slot) - 1;
  });
  return { [`${name}RowOfSlot`]: rowOfSlot, [`${name}SlotOfRow`]: indexList(slotOfRow) };
}
