import {
  type DecoderStep,
  floatInput,
  type Graph,
  indexInput,
  Inputs,
  type Ops,
  PADDING_INPUTS,
  PaddedAttention,
  type RowOps,
  type Seq2Seq,
} from '#tensor';
import type { Shape } from '../config.js';
import { Blocks } from './blocks.js';
import {
  decoderStates,
  type NextToken,
  nextToken,
  projectMemory,
  selfAttentions,
  sourceAttentions,
} from './decoder.js';
import { embedTokens, encodeLattice, keywordLogits } from './encoder.js';

/** The characters of all summaries, one after the other: [rows] */
export const SUMMARY_INPUTS = new Inputs('summary', { ids: indexInput(1), positions: indexInput(1) });

export const COPY_INPUTS = new Inputs('copyable', {
  /** Hides the tokens that may not be copied: [B, 1, 1, M] */
  mask: floatInput(4),
  /** Each token's id in the shortlist, or UNK: [B, M] */
  ids: indexInput(2),
});

/** The teacher-forced pass of training: every row of every summary at once. */
export function teacherForcedPass<T>(ops: Ops<T>, shape: Shape): NextToken<T> & { keywordLogits: T } {
  const blocks = new Blocks(ops, shape);
  const { padding } = PADDING_INPUTS.read(ops);
  const encoded = encodeLattice(blocks, embedTokens(blocks), padding);
  const attention = new PaddedAttention(ops, shape, projectMemory(blocks, encoded), padding);
  const states = decoderStates(blocks, attention, SUMMARY_INPUTS.read(ops));
  return {
    ...nextToken(blocks, attention, states, { copyMask: padding, shortlist: shape.vocabularySize }),
    keywordLogits: keywordLogits(blocks, encoded),
  };
}

export const teacherForcedGraph =
  (shape: Shape): Graph =>
  (ops) => {
    const { copy, ...rest } = teacherForcedPass(ops, shape);
    return { ...rest, ...copy };
  };

export interface StepSize {
  shortlist: number;
  top: number;
}

/** One step of the search. Of the generation distribution, only its top and the post's own characters come out. */
function searchStep<T>(ops: RowOps<T>, shape: Shape, { shortlist, top }: StepSize): DecoderStep<T> {
  const blocks = new Blocks<T, RowOps<T>>(ops, shape);
  return (attention, rows) => {
    const copyable = COPY_INPUTS.read(ops);
    const states = decoderStates(blocks, attention, rows);
    const { generationLogits, copy } = nextToken(blocks, attention, states, {
      copyMask: copyable.mask,
      shortlist,
    });
    const generation = ops.softmax(generationLogits);
    const { values, indices } = ops.topK(generation, top);
    const outputs = { topProbabilities: values, topIds: indices };
    if (!copy) return outputs;
    return {
      ...outputs,
      gate: ops.sigmoid(copy.gateLogit),
      attention: copy.attention,
      sourceProbabilities: ops.gatherColumns(generation, ops.gather(copyable.ids, rows.outputSequences)),
    };
  };
}

/** The network as the search runs it. Its token scores are each token's probability of being in the summary. */
export function searchNetwork(shape: Shape, size: StepSize): Seq2Seq {
  return {
    width: shape.width,
    heads: shape.heads,
    selfAttentions: selfAttentions(shape),
    sourceAttentions: sourceAttentions(shape),
    embed: (ops) => embedTokens(new Blocks(ops, shape)),
    encode(ops, embedded, padding) {
      const blocks = new Blocks(ops, shape);
      const encoded = encodeLattice(blocks, embedded, padding);
      return {
        memory: projectMemory(blocks, encoded),
        tokenScores: ops.sigmoid(keywordLogits(blocks, encoded)),
      };
    },
    decoder: (ops) => searchStep(ops, shape, size),
  };
}
