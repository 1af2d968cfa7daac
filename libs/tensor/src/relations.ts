import { type HostTensor, indices, type IndexTensor } from './tensors.js';

export interface RelationSpec {
  count: number;
  heads: number;
  /** The few relations that most pairs have. They are summed through masks, and the other pairs one by one. */
  common: number[];
}

export interface RelationTable<T> {
  /** A value for each relation [B, H, M, R] -> that of each pair's relation [B, H, M, M] */
  spread(byRelation: T): T;
  /** A value for each pair [B, H, M, M] -> their sum in each relation [B, H, M, R] */
  sum(byPair: T): T;
}

/** The inputs of `Ops.relationTable`, from each pair's relation [B, M, M]. */
export function relationFeed(
  relations: IndexTensor,
  { count, heads, common }: RelationSpec,
): Record<string, HostTensor> {
  const { data } = relations;
  const [, size] = relations.shape;
  const isRare = Uint8Array.from({ length: count }, (_, relation) => Number(!common.includes(relation)));
  const rare: number[] = [];
  for (let pair = 0; pair < data.length; pair++) if (isRare[data[pair]]) rare.push(pair);

  // Each rare pair's cell in [B, H, M, M], and the cell of [B, H, M, R] that it adds to.
  const [rarePairs, rareSums] = [indices([heads * rare.length]), indices([heads * rare.length])];
  for (let place = 0; place < rare.length; place++) {
    const pair = rare[place];
    const row = Math.floor(pair / size);
    const firstHead = row + (row - (row % size)) * (heads - 1);
    for (let head = 0; head < heads; head++) {
      const headRow = firstHead + head * size;
      rarePairs.data[place * heads + head] = pair + (headRow - row) * size;
      rareSums.data[place * heads + head] = headRow * count + data[pair];
    }
  }
  return { relations, rarePairs, rareSums };
}
