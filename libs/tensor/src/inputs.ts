import type { RowOps } from './ops.js';
import type { FloatTensor, HostTensor, IndexTensor } from './tensors.js';

export interface InputSpec<Type = 'float32' | 'int32'> {
  type: Type;
  rank: number;
}

export const floatInput = (rank: number): InputSpec<'float32'> => ({ type: 'float32', rank });
export const indexInput = (rank: number): InputSpec<'int32'> => ({ type: 'int32', rank });

export type HostFeed = Record<string, HostTensor>;
/** What `read` gives, for a back end whose tensors are `T`. */
export type TensorsOf<Declared, T> = Declared extends Inputs<infer Specs> ? Record<keyof Specs, T> : never;

/** Inputs of a graph, declared once for the code that reads them and the code that feeds them. */
export class Inputs<Specs extends Record<string, InputSpec>> {
  /** `scope` keeps their names apart from those of the graph's other inputs. */
  constructor(
    private readonly scope: string,
    private readonly specs: Specs,
  ) {}

  read<T>(ops: RowOps<T>): Record<keyof Specs, T> {
    const tensors: Record<string, T> = {};
    for (const [name, { type, rank }] of Object.entries(this.specs))
      tensors[name] = ops.input(`${this.scope}.${name}`, type, rank);
    return tensors as Record<keyof Specs, T>;
  }

  feed(values: {
    [Name in keyof Specs]: Specs[Name]['type'] extends 'int32' ? IndexTensor : FloatTensor;
  }): HostFeed {
    const feed: HostFeed = {};
    for (const name of Object.keys(this.specs)) feed[`${this.scope}.${name}`] = values[name];
    return feed;
  }
}
