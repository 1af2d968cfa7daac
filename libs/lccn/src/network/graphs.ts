import type { Graph, Ops } from '#tensor';
import type { Shape } from '../config.js';
import { Blocks, type RowBlocks } from './blocks.js';
import { type NextToken, nextToken } from './copying.js';
import { type DecoderAttention, decodeRows } from './decoder.js';
import { embedTokens, encodeLattice, keywordLogits } from './encoder.js';
import { keysAndValues, layerNames, memorize, sourceNames } from './memory.js';
import { PaddedAttention } from './padded-attention.js';

const inputs = <T>(ops: Ops<T>, attentions: string[]): Record<string, T> =>
  Object.fromEntries(keysAndValues(attentions).map((name) => [name, ops.input(name, 'float32', 4)]));

/** ONNX wants an output's name to differ from every input's. */
export const NEXT = 'next.';
const renewed = <T>(tensors: Record<string, T>): Record<string, T> =>
  Object.fromEntries(Object.entries(tensors).map(([name, tensor]) => [NEXT + name, tensor]));

const encodePadded = <T>(blocks: Blocks<T>): T =>
  encodeLattice(blocks, embedTokens(blocks), blocks.ops.input('padding', 'float32', 4));

/** The teacher-forced pass of training: every row of every summary at once. */
export function wholePass<T>(ops: Ops<T>, shape: Shape): NextToken<T> & { keywordLogits: T } {
  const blocks = new Blocks(ops, shape);
  const encoded = encodePadded(blocks);
  const attention = new PaddedAttention(ops, shape, memorize(blocks, encoded));
  return {
    ...nextToken(blocks, decodeRows(blocks, attention), attention, shape.vocabularySize),
    keywordLogits: keywordLogits(blocks, encoded),
  };
}

export const wholeGraph =
  (shape: Shape): Graph =>
  (ops) => {
    const { copy, ...rest } = wholePass(ops, shape);
    return { ...rest, ...copy };
  };

const encoderOutputs = <T>(blocks: Blocks<T>, encoded: T): Record<string, T> => ({
  ...renewed(memorize(blocks, encoded)),
  keywordScores: blocks.ops.sigmoid(keywordLogits(blocks, encoded)),
});

export const encodeGraph =
  (shape: Shape): Graph =>
  (ops) => {
    const blocks = new Blocks(ops, shape);
    return encoderOutputs(blocks, encodePadded(blocks));
  };

/** With `encodeLoneGraph`, the encoder in two parts: a batch's posts share many tokens, and nothing after that. */
export const embedGraph =
  (shape: Shape): Graph =>
  (ops) => ({ tokens: embedTokens(new Blocks(ops, shape)) });

export const encodeLoneGraph =
  (shape: Shape): Graph =>
  (ops) => {
    const blocks = new Blocks(ops, shape);
    return encoderOutputs(blocks, encodeLattice(blocks, ops.input('tokens', 'float32', 3)));
  };

/** Drops the memory of finished posts. */
export const keepGraph =
  (shape: Shape): Graph =>
  (ops) => {
    const kept = ops.input('keptPosts', 'int32', 1);
    const memory = Object.entries(inputs(ops, sourceNames(shape)));
    return renewed(Object.fromEntries(memory.map(([name, tensor]) => [name, ops.gather(tensor, kept)])));
  };

export interface StepSize {
  shortlist: number;
  top: number;
}

/** One step of the search. Of the generation distribution, only its top and the post's own characters come out. */
export function searchStep<T>(
  blocks: RowBlocks<T>,
  attention: DecoderAttention<T>,
  { shortlist, top }: StepSize,
): Record<string, T> {
  const { ops } = blocks;
  const states = decodeRows(blocks, attention, ops.input('askedRows', 'int32', 1));
  const { generationLogits, copy } = nextToken(blocks, states, attention, shortlist);
  const generation = ops.softmax(generationLogits);
  const { values, indices } = ops.topK(generation, top);
  const outputs = { topProbabilities: values, topIds: indices };
  if (!copy) return outputs;

  const sourceIds = ops.gather(ops.input('listedIds', 'int32', 2), ops.input('askedPosts', 'int32', 1));
  return {
    ...outputs,
    gate: ops.sigmoid(copy.gateLogit),
    attention: copy.attention,
    sourceProbabilities: ops.pickColumns(generation, sourceIds),
  };
}

export const stepGraph =
  (shape: Shape, size: StepSize): Graph =>
  (ops) => {
    const [memory, past] = [inputs(ops, sourceNames(shape)), inputs(ops, layerNames(shape, 'self'))];
    const attention = new PaddedAttention(ops, shape, memory, past);
    const outputs = searchStep(new Blocks(ops, shape), attention, size);
    return { ...outputs, ...renewed(attention.cache) };
  };
