import {
  attend,
  indexInput,
  Inputs,
  keyHeads,
  mergeHeads,
  type RelationSpec,
  type RelationTable,
  splitHeads,
} from '#tensor';
import { relationCount } from '#lattice';
import type { Shape } from '../config.js';
import { type Blocks, BRANCH_GAIN } from './blocks.js';
import { composeTokens } from './token-composition.js';

/** The baselines' characters: [B, M] */
export const CHARACTER_INPUTS = new Inputs('characters', { ids: indexInput(2) });
/** Where each token starts in the post: [B, M] */
export const POSITION_INPUTS = new Inputs('tokens', { starts: indexInput(2) });

/** Most pairs of tokens are simply far apart, one way or the other. */
export const relationSpec = ({ radius, heads }: Shape): RelationSpec => ({
  count: relationCount(radius),
  heads,
  common: [0, 2 * radius],
});

/** Eq. 2-4, through the 2r + 4 relations instead of an [M, M, d] tensor. */
function latticeAttention<T>(
  blocks: Blocks<T>,
  name: string,
  x: T,
  relations: RelationTable<T>,
  padding?: T,
): T {
  const { ops, width, heads } = blocks;
  const [count, headWidth] = [relationCount(blocks.shape.radius), width / heads];
  const relationKeys = ops.weight({ name: `${name}.relationKeys`, shape: [count, headWidth], deviation: 1 });
  const relationValues = ops.weight({
    name: `${name}.relationValues`,
    shape: [headWidth, count],
    deviation: 0.3,
  });

  const queries = splitHeads(ops, blocks.query(name, x), blocks); // [B, H, M, d / H]
  const keys = keyHeads(ops, blocks.project(`${name}.key`, x), blocks);
  const values = splitHeads(ops, blocks.project(`${name}.value`, x), blocks);

  const scores = ops.add(ops.matMul(queries, keys), relations.spread(ops.linear(queries, relationKeys))); // Eq. 2
  const weights = ops.softmax(padding ? ops.add(scores, padding) : scores); // Eq. 3: [B, H, M, M]
  const context = ops.add(ops.matMul(weights, values), ops.linear(relations.sum(weights), relationValues)); // Eq. 4
  return mergeHeads(ops, context, blocks);
}

function plainAttention<T>(blocks: Blocks<T>, name: string, x: T, padding?: T): T {
  const { ops } = blocks;
  const keys = keyHeads(ops, blocks.project(`${name}.key`, x), blocks);
  const values = splitHeads(ops, blocks.project(`${name}.value`, x), blocks);
  return attend(ops, blocks.query(name, x), keys, values, padding, blocks);
}

/** [B, M, d] */
export function embedTokens<T>(blocks: Blocks<T>): T {
  const { ops, shape } = blocks;
  if (shape.architecture === 'lccn') return composeTokens(blocks);
  return ops.gather(blocks.embeddings(), CHARACTER_INPUTS.read(ops).ids);
}

/** Section III-C's H: [B, M, d]. A lone post needs no `padding` [B, 1, 1, M]. */
export function encodeLattice<T>(blocks: Blocks<T>, tokens: T, padding?: T): T {
  const { ops, shape } = blocks;
  const relations = shape.architecture === 'lccn' ? ops.relationTable(relationSpec(shape)) : undefined;
  let x = blocks.positioned(tokens, POSITION_INPUTS.read(ops).starts);
  for (let layer = 0; layer < shape.encoderLayers; layer++) {
    const name = `encoder.${layer}`;
    x = ops.scope(() => {
      const attended = blocks.residual(x, (h) => {
        const context = relations
          ? latticeAttention(blocks, name, h, relations, padding)
          : plainAttention(blocks, name, h, padding);
        return blocks.project(`${name}.output`, context, BRANCH_GAIN);
      });
      return blocks.residual(attended, (h) => blocks.feedForward(name, h));
    });
  }
  return blocks.normalize(x);
}

/** Table IV's "encoder of LCCN": the logit of each token's being in the summary. [B, M, 1] */
export function keywordLogits<T>(blocks: Blocks<T>, encoded: T): T {
  return blocks.dense('keywords', encoded, blocks.width, 1, 0.1);
}
