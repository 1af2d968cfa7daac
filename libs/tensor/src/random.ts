/** Uniform in [0, 1). */
export type Random = () => number;

/** A counter through MurmurHash3's finalizer: the same numbers for the same seed, on any machine. */
export function seededRandom(seed: number): Random {
  const mix = (value: number): number => {
    value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
    value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
    return (value ^ (value >>> 16)) >>> 0;
  };
  let state = mix(seed);
  return () => mix((state = (state + 0x9e3779b9) | 0)) / 2 ** 32;
}

export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

export function shuffle<Item>(items: Item[], random: Random): Item[] {
  for (let last = items.length - 1; last > 0; last--) {
    const other = Math.floor(random() * (last + 1));
    [items[last], items[other]] = [items[other], items[last]];
  }
  return items;
}
