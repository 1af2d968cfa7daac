import type { Graph, Ops } from '#engines';
import type { Shape } from '../config.js';
import { Blocks } from './blocks.js';
import { type NextToken, nextToken } from './copying.js';
import { cacheNames, decodeRows, memorize, memoryNames } from './decoder.js';
import { encodeLattice, keywordLogits } from './encoder.js';

const inputs = <T>(ops: Ops<T>, names: string[], rank: number): Record<string, T> =>
  Object.fromEntries(names.map((name) => [name, ops.input(name, 'float32', rank)]));

/** ONNX wants an output's name to differ from every input's. */
export const NEXT = 'next.';
const renewed = <T>(tensors: Record<string, T>): Record<string, T> =>
  Object.fromEntries(Object.entries(tensors).map(([name, tensor]) => [NEXT + name, tensor]));

/** The teacher-forced pass of training: every row of every summary at once. */
export function wholePass<T>(ops: Ops<T>, shape: Shape): NextToken<T> & { keywordLogits: T } {
  const blocks = new Blocks(ops, shape);
  const encoded = encodeLattice(blocks);
  const memory = memorize(blocks, encoded);
  const { states } = decodeRows(blocks, memory);
  return {
    ...nextToken(blocks, states, memory, shape.vocabularySize),
    keywordLogits: keywordLogits(blocks, encoded),
  };
}

export const wholeGraph =
  (shape: Shape): Graph =>
  (ops) => {
    const { copy, ...rest } = wholePass(ops, shape);
    return { ...rest, ...copy };
  };

export const encodeGraph =
  (shape: Shape): Graph =>
  (ops) => {
    const blocks = new Blocks(ops, shape);
    const encoded = encodeLattice(blocks);
    return {
      ...renewed(memorize(blocks, encoded)),
      keywordScores: ops.sigmoid(keywordLogits(blocks, encoded)),
    };
  };

/** Drops the memory of finished posts. */
export const keepGraph =
  (shape: Shape): Graph =>
  (ops) => {
    const kept = ops.input('keptPosts', 'int32', 1);
    const memory = Object.entries(inputs(ops, memoryNames(shape), 4));
    return renewed(Object.fromEntries(memory.map(([name, tensor]) => [name, ops.gather(tensor, kept)])));
  };

/** One step of the search. Of the generation distribution, only its top and the post's own characters come out. */
export const stepGraph =
  (shape: Shape, shortlist: number, top: number): Graph =>
  (ops) => {
    const blocks = new Blocks(ops, shape);
    const memory = inputs(ops, memoryNames(shape), 4);
    const { states, cache } = decodeRows(blocks, memory, {
      past: inputs(ops, cacheNames(shape), 4),
      askedRows: ops.input('askedRows', 'int32', 1),
    });
    const { generationLogits, copy } = nextToken(blocks, states, memory, shortlist);
    const generation = ops.softmax(generationLogits);
    const { values, indices } = ops.topK(generation, top);
    const outputs = { ...renewed(cache), topProbabilities: values, topIds: indices };
    if (!copy) return outputs;

    const sourceIds = ops.gather(ops.input('listedIds', 'int32', 2), ops.input('askedPosts', 'int32', 1));
    return {
      ...outputs,
      gate: ops.sigmoid(copy.gateLogit),
      attention: copy.attention,
      sourceProbabilities: ops.pickColumns(generation, sourceIds),
    };
  };
