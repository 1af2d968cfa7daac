// Section III-D, from the decoder's state s_t to the probability of the next token.
import {
  type DecoderAttention,
  keyHeads,
  type KeysAndValues,
  type Memory,
  type PointerAttention,
  type RowSet,
  splitHeads,
} from '#tensor';
import type { Shape } from '../config.js';
import { type Blocks, BRANCH_GAIN, type RowBlocks } from './blocks.js';

const COPY = 'copy';
const layerNames = ({ decoderLayers }: Shape, prefix: string): string[] =>
  Array.from({ length: decoderLayers }, (_, layer) => `${prefix}.${layer}`);

export const canCopy = ({ architecture }: Shape): boolean => architecture !== 'transformer';
export const selfAttentions = (shape: Shape): string[] => layerNames(shape, 'self');
export const sourceAttentions = (shape: Shape): string[] => [
  ...layerNames(shape, 'cross'),
  ...(canCopy(shape) ? [COPY] : []),
];

/** W^k h_j and W^v h_j of each attention that reads the post. Those of Eq. 5 and 7 have one head. */
export function projectMemory<T>(blocks: Blocks<T>, encoded: T): Memory<T> {
  const { ops, shape, width } = blocks;
  const project = (name: string): KeysAndValues<T> => {
    const heads = { width, heads: name === COPY ? 1 : shape.heads };
    return {
      keys: keyHeads(ops, blocks.project(`${name}.key`, encoded), heads),
      values: splitHeads(ops, blocks.project(`${name}.value`, encoded), heads),
    };
  };
  return Object.fromEntries(sourceAttentions(shape).map((name) => [name, project(name)]));
}

/**
 * s_t [rows, d], for `outputRows` or else for all. Each row inputs one character and attends to its own ancestors,
 * so training's whole summaries and the search's trees of prefixes take the same path.
 */
export function decoderStates<T>(
  blocks: RowBlocks<T>,
  attention: DecoderAttention<T>,
  { ids, positions, outputRows }: { ids: T; positions: T; outputRows?: T },
): T {
  const { ops, shape } = blocks;
  const output = (name: string, context: T): T => blocks.project(`${name}.output`, context, BRANCH_GAIN);

  let rows: RowSet = 'input';
  let x = blocks.positioned(ops.gather(blocks.embeddings(), ids), positions);
  for (let layer = 0; layer < shape.decoderLayers; layer++) {
    const [self, cross] = [`self.${layer}`, `cross.${layer}`];
    let normalized = blocks.normalize(x);
    const keys = blocks.project(`${self}.key`, normalized);
    const values = blocks.project(`${self}.value`, normalized);
    if (outputRows && layer === shape.decoderLayers - 1) {
      // A row in the middle of a copied word has now left all that later rows will read of it.
      [x, normalized] = [ops.gather(x, outputRows), ops.gather(normalized, outputRows)];
      rows = 'output';
    }
    const context = attention.self(self, rows, blocks.query(self, normalized), keys, values);
    x = ops.add(x, ops.dropout(output(self, context)));
    x = blocks.residual(x, (h) => output(cross, attention.cross(cross, rows, blocks.query(cross, h))));
    x = blocks.residual(x, (h) => blocks.feedForward(`decoder.${layer}`, h));
  }
  return blocks.normalize(x);
}

/** Eq. 5: e_tj = (W^q s_t)(W^k h_j)' / √d */
function copyScores<T>(blocks: RowBlocks<T>, post: PointerAttention<T>, states: T): T {
  return post.dotKeys(blocks.ops.scale(blocks.project(`${COPY}.query`, states), 1 / Math.sqrt(blocks.width)));
}

/** Eq. 6: a_t = softmax(e_t). `mask` hides padding, and the words that a selector left out (Section III-E). */
function copyDistribution<T>(post: PointerAttention<T>, scores: T, mask: T): T {
  return post.softmax(scores, mask);
}

/** Eq. 7: c_t = Σ_j a_tj W^v h_j */
function contextVector<T>(post: PointerAttention<T>, distribution: T): T {
  return post.sumValues(distribution);
}

/**
 * Eq. 8: P(o) = p_gen gen(o) + p_copy Σ_{i: o_i = o} a_ti. `generated` is 0 for a word, and `attended` is 0 for
 * a character that the post lacks. The search calls it for each candidate; training sums the two terms by Eq. 12.
 */
export function tokenProbability(pGen: number, generated: number, attended: number): number {
  return pGen * generated + copyProbability(pGen) * attended;
}

/** Eq. 9: p_gen = σ(V_g [s_t, c_t] + b_p), before the sigmoid. */
function generationGateLogit<T>(blocks: RowBlocks<T>, stateAndContext: T): T {
  return blocks.dense('gate', stateAndContext, 2 * blocks.width, 1, 0.1);
}

/** Eq. 10: p_copy = 1 - p_gen */
export function copyProbability(pGen: number): number {
  return 1 - pGen;
}

/** Eq. 11: gen(·), before the softmax, for the `shortlist` commonest characters. The outer matrix is the embeddings. */
function generationLogits<T>(blocks: RowBlocks<T>, features: T, featureWidth: number, shortlist: number): T {
  const { ops, width, shape } = blocks;
  const hidden = ops.scale(
    blocks.dense('generation.hidden', features, featureWidth, width, 0.5),
    1 / Math.sqrt(width),
  );
  const listed = (table: T): T =>
    shortlist < shape.vocabularySize ? ops.firstRows(table, shortlist) : table;
  return ops.linear(
    hidden,
    listed(blocks.embeddings()),
    listed(blocks.bias('generation', shape.vocabularySize)),
  );
}

/** What Eq. 8 needs, for each output row. Training wants logits, for a loss that is stable. */
export interface NextToken<T> {
  /** [rows, shortlist] */
  generationLogits: T;
  /** `gateLogit` is [rows, 1], and `attention` [rows, M]. Absent from the plain Transformer. */
  copy?: { gateLogit: T; attention: T };
}

export function nextToken<T>(
  blocks: RowBlocks<T>,
  attention: DecoderAttention<T>,
  states: T,
  { copyMask, shortlist }: { copyMask: T; shortlist: number },
): NextToken<T> {
  const { ops, width, shape } = blocks;
  if (!canCopy(shape)) return { generationLogits: generationLogits(blocks, states, width, shortlist) };
  const post = attention.pointer(COPY);
  const distribution = copyDistribution(post, copyScores(blocks, post, states), copyMask);
  const stateAndContext = ops.concatColumns(states, contextVector(post, distribution));
  return {
    generationLogits: generationLogits(blocks, stateAndContext, 2 * width, shortlist),
    copy: { attention: post.byRow(distribution), gateLogit: generationGateLogit(blocks, stateAndContext) },
  };
}
