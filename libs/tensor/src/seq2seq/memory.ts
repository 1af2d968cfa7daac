import { keyHeads, splitHeads } from '#tensor';
import type { Shape } from '../config.js';
import type { Blocks } from './blocks.js';

/**
 * What the decoder reads of each post, computed once and shared by its hypotheses.
 * `NAME.key` is [B, H, d / H, M] and `NAME.value` is [B, H, M, d / H].
 */
export type Memory<T> = Record<string, T>;

export const layerNames = (shape: Shape, prefix: 'self' | 'cross'): string[] =>
  Array.from({ length: shape.decoderLayers }, (_, layer) => `${prefix}.${layer}`);

/** The attentions that read the post. */
export const sourceNames = (shape: Shape): string[] => [
  ...layerNames(shape, 'cross'),
  ...(shape.architecture === 'transformer' ? [] : ['copy']),
];

export const keysAndValues = (names: string[]): string[] =>
  names.flatMap((name) => [`${name}.key`, `${name}.value`]);

export function memorize<T>(blocks: Blocks<T>, encoded: T): Memory<T> {
  const { ops, shape } = blocks;
  const memory: Memory<T> = {};
  for (const name of sourceNames(shape)) {
    const heads = { width: shape.width, heads: name === 'copy' ? 1 : shape.heads };
    memory[`${name}.key`] = keyHeads(ops, blocks.project(`${name}.key`, encoded), heads);
    memory[`${name}.value`] = splitHeads(ops, blocks.project(`${name}.value`, encoded), heads);
  }
  return memory;
}
