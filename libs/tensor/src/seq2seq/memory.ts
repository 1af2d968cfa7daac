import { floatInput, type HostFeed, Inputs } from '../inputs.js';
import type { Ops } from '../ops.js';
import type { FloatTensor } from '../tensors.js';

export interface KeysAndValues<T> {
  keys: T;
  values: T;
}

/**
 * By an attention's name, what it reads of each source, computed once and shared by the source's hypotheses.
 * Keys are [B, H, d / H, M], and values [B, H, M, d / H].
 */
export type Memory<T> = Record<string, KeysAndValues<T>>;

/** By a self-attention's name, the keys and values of the tokens fed so far. Each is [B, H, S, d / H]. */
export type KvCache<T> = Record<string, KeysAndValues<T>>;

const KEYS_AND_VALUES = { keys: floatInput(4), values: floatInput(4) };
/** ONNX wants an output's name to differ from every input's. */
const NEXT = 'next.';

/** State is a memory or a cache, which one run of a graph leaves for the next. */
export const readState = <T>(ops: Ops<T>, names: string[]): Memory<T> =>
  Object.fromEntries(names.map((name) => [name, new Inputs(name, KEYS_AND_VALUES).read(ops)]));

export const stateFeed = (name: string, state: KeysAndValues<FloatTensor>): HostFeed =>
  new Inputs(name, KEYS_AND_VALUES).feed(state);

export const stateOutputs = <T>(state: Memory<T>): Record<string, T> =>
  Object.fromEntries(
    Object.entries(state).flatMap(([name, { keys, values }]) => [
      [`${NEXT}${name}.keys`, keys],
      [`${NEXT}${name}.values`, values],
    ]),
  );

export const isStateOutput = (output: string): boolean => output.startsWith(NEXT);

export const stateIn = <T>(outputs: Record<string, T>, name: string): KeysAndValues<T> => ({
  keys: outputs[`${NEXT}${name}.keys`],
  values: outputs[`${NEXT}${name}.values`],
});

/** State outputs, under the names that `readState` reads. */
export const asNextInputs = <T>(outputs: Record<string, T>): Record<string, T> =>
  Object.fromEntries(Object.entries(outputs).map(([name, tensor]) => [name.slice(NEXT.length), tensor]));

/** What `Seq2Seq.embed` gave, for a graph that starts from there. */
export const EMBEDDED_INPUTS = new Inputs('embedded', { tokens: floatInput(3) });

/** One sequence of a padded batch: [B, M, d] -> [1, length, d] */
export function sequenceOf(
  { data, shape: [, longest, width] }: FloatTensor,
  sequence: number,
  length: number,
): FloatTensor {
  const first = sequence * longest * width;
  return { data: data.subarray(first, first + length * width), shape: [1, length, width] };
}
