import {
  declaredWeights,
  type Engine,
  type FloatTensor,
  freeNow,
  type HostTensor,
  PackedSource,
  SimdOps,
} from '#tensor';
import type { Model } from '../model-folder.js';
import { Blocks } from '../network/blocks.js';
import {
  embedGraph,
  encodeLoneGraph,
  NEXT,
  searchStep,
  stepGraph,
  type StepSize,
} from '../network/graphs.js';
import { layerNames, sourceNames } from '../network/memory.js';
import { longest, positionFeed, tokenFeed } from '../source-feed.js';
import type { Batch, Encode } from './batch.js';
import { RaggedAttention, type RaggedState } from './ragged-attention.js';
import { rowFeed } from './step-rows.js';

/**
 * For the CPU, where padding and copies cost a step more than its arithmetic. The engine encodes one post at a time,
 * which stays in the processor's cache, and the steps run on SIMD kernels. So no bit of a result depends on the batch.
 */
export async function openRagged(
  engine: Engine,
  { config: { shape }, vocabulary, weights }: Model,
  size: StepSize,
): Promise<Encode> {
  const embed = await engine.compile(embedGraph(shape), weights);
  const encode = await engine.compile(encodeLoneGraph(shape), weights);
  const ops = new SimdOps(weights);
  // A damaged model must fail here, and not at a post, which would take the blame.
  for (const spec of declaredWeights(stepGraph(shape, size))) ops.weight(spec);
  const blocks = new Blocks(ops, shape);
  const { heap } = ops;

  const pack = (encoded: Record<string, HostTensor>, name: string): PackedSource =>
    new PackedSource(
      heap,
      encoded[`${NEXT}${name}.key`] as FloatTensor,
      encoded[`${NEXT}${name}.value`] as FloatTensor,
    );

  const batchOf = (state: RaggedState, keywordScores: Float32Array[]): Batch => ({
    keywordScores,
    step: (rows, copy) =>
      Promise.resolve(
        ops.run({ ...rowFeed(rows), ...copy }, () =>
          searchStep(blocks, new RaggedAttention(ops, shape.heads, state, rows), size),
        ),
      ),
    dispose: () => heap.release(state.owned),
  });

  return async (posts) => {
    const past = new Map(layerNames(shape, 'self').map((name) => [name, []]));
    const state: RaggedState = { sources: [], longestSource: longest(posts), past, owned: [] };
    const keywordScores: Float32Array[] = [];
    const embedded = (await embed.run(tokenFeed(posts, vocabulary, shape))).host.tokens.data as Float32Array;
    try {
      for (const [post, tokens] of posts.entries()) {
        const first = post * state.longestSource * shape.width;
        const data = embedded.subarray(first, first + tokens.length * shape.width);
        const positions = positionFeed([tokens], shape);
        const { host } = await encode.run({
          ...positions,
          tokens: { data, shape: [1, tokens.length, shape.width] },
        });
        keywordScores.push(host.keywordScores.data.slice() as Float32Array);
        heap.owning(state.owned, () =>
          state.sources.push(new Map(sourceNames(shape).map((name) => [name, pack(host, name)]))),
        );
        freeNow(Object.values({ ...positions, ...host }).map(({ data }) => data));
      }
    } catch (error) {
      heap.release(state.owned);
      throw error;
    }
    freeNow([embedded]);
    return batchOf(state, keywordScores);
  };
}
