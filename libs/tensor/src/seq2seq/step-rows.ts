import { type HostFeed, indexInput, Inputs, type TensorsOf } from '../inputs.js';
import { indexList, type IndexTensor } from '../tensors.js';
import type { Prefix } from './prefix.js';

/** Every row of a step inputs a token. The output rows among them also predict the next. */
export type RowSet = 'input' | 'output';

/** For each sequence, the prefixes that get a row in a step. A step has at least one output row. */
export type StepRows = Record<RowSet, Prefix[][]>;

export const ROW_INPUTS = new Inputs('rows', {
  ids: indexInput(1),
  positions: indexInput(1),
  /** Each output row's place among the input rows, and its sequence. */
  outputRows: indexInput(1),
  outputSequences: indexInput(1),
});
export type RowInputs<T> = TensorsOf<typeof ROW_INPUTS, T>;

/** Numbers the input rows, and gives the feed of `ROW_INPUTS`. */
export function rowFeed({ input, output }: StepRows): HostFeed {
  let row = 0;
  for (const prefixes of input) for (const prefix of prefixes) prefix.row = row++;
  const list = (
    sequences: Prefix[][],
    valueOf: (prefix: Prefix, sequence: number) => number,
  ): IndexTensor => {
    const values: number[] = [];
    sequences.forEach((prefixes, sequence) =>
      prefixes.forEach((prefix) => values.push(valueOf(prefix, sequence))),
    );
    return indexList(values);
  };
  return ROW_INPUTS.feed({
    ids: list(input, ({ id }) => id),
    positions: list(input, ({ depth }) => depth),
    outputRows: list(output, ({ row }) => row),
    outputSequences: list(output, (_, sequence) => sequence),
  });
}
