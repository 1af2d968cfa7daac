import { type Engine, type FloatTensor, freeNow, type HostTensor, PackedSource, SimdOps } from '#engines';
import type { Model } from '../model-folder.js';
import { Blocks } from '../network/blocks.js';
import { encodeGraph, NEXT, searchStep, type StepSize } from '../network/graphs.js';
import { layerNames, sourceNames } from '../network/memory.js';
import { longest, sourceFeed } from '../source-feed.js';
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
  const encode = await engine.compile(encodeGraph(shape), weights);
  const ops = new SimdOps(weights);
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
    try {
      for (const tokens of posts) {
        const source = sourceFeed([tokens], vocabulary, shape);
        const { host } = await encode.run(source);
        keywordScores.push(host.keywordScores.data.slice() as Float32Array);
        heap.owning(state.owned, () =>
          state.sources.push(new Map(sourceNames(shape).map((name) => [name, pack(host, name)]))),
        );
        for (const { data } of Object.values(host)) freeNow(data);
      }
    } catch (error) {
      heap.release(state.owned);
      throw error;
    }
    return batchOf(state, keywordScores);
  };
}
