import { type HostTensor, indices, type IndexTensor } from './tensors.js';

export interface RelationSpec {
  count: number;
  heads: number;
  /** The few relations that most pairs have. They are summed through masks, and the other pairs by their places. */
  common: number[];
}

export interface RelationTable<T> {
  /** A value for each relation [B, H, M, R] -> that of each pair's relation [B, H, M, M] */
  spread(byRelation: T): T;
  /** A value for each pair [B, H, M, M] -> their sum in each relation [B, H, M, R] */
  sum(byPair: T): T;
}

/** Notes in `firsts` where a row first has each rare relation, counting from 1, and lists its further rare pairs. */
function findRare(
  row: Int32Array,
  isRare: Uint8Array,
  firsts: Int32Array,
  offset: number,
  further: number[],
): void {
  for (let column = 0; column < row.length; column++) {
    const relation = row[column];
    if (isRare[relation] === 0) continue;
    // One pair is always listed, since an engine cannot run on none.
    if (firsts[relation] === 0 && further.length > 0) firsts[relation] = column + 1;
    else further.push(offset + column);
  }
}

/** The inputs of `Ops.relationTable`, from each pair's relation [B, M, M]. */
export function relationFeed(
  relations: IndexTensor,
  { count, heads, common }: RelationSpec,
): Record<string, HostTensor> {
  const { data } = relations;
  const [batch, size] = relations.shape;
  const isRare = Uint8Array.from({ length: count }, (_, relation) => Number(!common.includes(relation)));
  const firstPairs = indices([batch, 1, size, count]);
  const further: number[] = [];
  for (let row = 0; row < batch * size; row++) {
    const firsts = firstPairs.data.subarray(row * count);
    findRare(data.subarray(row * size, (row + 1) * size), isRare, firsts, row * size, further);
  }

  // Each further pair's cell in [B, H, M, M], and the cell of [B, H, M, R] that it adds to.
  const [furtherPairs, furtherSums] = [indices([heads * further.length]), indices([heads * further.length])];
  for (let place = 0; place < further.length; place++) {
    const pair = further[place];
    const row = Math.floor(pair / size);
    const firstHead = row + (row - (row % size)) * (heads - 1);
    for (let head = 0; head < heads; head++) {
      const headRow = firstHead + head * size;
      furtherPairs.data[place * heads + head] = pair + (headRow - row) * size;
      furtherSums.data[place * heads + head] = headRow * count + data[pair];
    }
  }
  return { relations, firstPairs, furtherPairs, furtherSums };
}
