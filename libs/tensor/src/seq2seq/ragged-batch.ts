import type { GraphCompiler } from '../engine.js';
import { declaredWeights } from '../initial-weights.js';
import type { Graph } from '../ops.js';
import { PackedSource } from '../simd/packed-source.js';
import { SimdOps } from '../simd/simd-ops.js';
import { type FloatTensor, freeNow, type HostTensor, type Weights } from '../tensors.js';
import { EMBEDDED_INPUTS, sequenceOf, stateIn, stateOutputs } from './memory.js';
import { stepGraph } from './padded-graphs.js';
import { RaggedAttention, type RaggedState } from './ragged-attention.js';
import type { EncodedBatch, Seq2Seq, Seq2SeqProgram } from './seq2seq.js';
import { ROW_INPUTS, rowFeed } from './step-rows.js';

const encodeOneGraph =
  (network: Seq2Seq): Graph =>
  (ops) => {
    const { memory, tokenScores } = network.encode(ops, EMBEDDED_INPUTS.read(ops).tokens);
    return { ...stateOutputs(memory), tokenScores };
  };

/**
 * For the CPU, where padding and copies cost a step more than its arithmetic. A batch is embedded together, since its
 * sources share many tokens. They are encoded one at a time, which stays in the processor's cache, and the steps run
 * on SIMD kernels. So no bit of a result depends on the batch.
 */
export async function compileRagged(
  compiler: GraphCompiler,
  network: Seq2Seq,
  weights: Weights,
): Promise<Seq2SeqProgram> {
  const { heads, selfAttentions, sourceAttentions } = network;
  const embedder = await compiler.compile((ops) => ({ tokens: network.embed(ops) }), weights);
  const encoder = await compiler.compile(encodeOneGraph(network), weights, { int8: 'tensor' });
  const ops = new SimdOps(weights);
  // A damaged model must fail here, and not at a post, which would take the blame.
  for (const spec of declaredWeights(stepGraph(network))) ops.weight(spec);
  const step = network.decoder(ops);
  const { heap } = ops;

  const pack = (encoded: Record<string, HostTensor>, name: string): PackedSource => {
    const { keys, values } = stateIn(encoded as Record<string, FloatTensor>, name);
    return new PackedSource(heap, keys, values);
  };

  const batchOf = (state: RaggedState, tokenScores: Float32Array[]): EncodedBatch => ({
    tokenScores,
    step: (rows, bySequence) =>
      Promise.resolve(
        ops.run({ ...rowFeed(rows), ...bySequence }, () =>
          step(new RaggedAttention(heap, heads, state, rows), ROW_INPUTS.read(ops)),
        ),
      ),
    dispose: () => heap.release(state.owned),
  });

  return {
    async encode(sources) {
      const past = new Map(selfAttentions.map((name) => [name, []]));
      const state: RaggedState = {
        sources: [],
        longestSource: Math.max(...sources.lengths),
        past,
        owned: [],
      };
      const tokenScores: Float32Array[] = [];
      const embedded = (await embedder.run(sources.embedFeed)).host.tokens as FloatTensor;
      try {
        for (const [sequence, length] of sources.lengths.entries()) {
          const tokens = sequenceOf(embedded, sequence, length);
          const feed = sources.encodeFeed([sequence]);
          const { host } = await encoder.run({ ...feed, ...EMBEDDED_INPUTS.feed({ tokens }) });
          tokenScores.push(host.tokenScores.data.slice() as Float32Array);
          heap.owning(state.owned, () =>
            state.sources.push(new Map(sourceAttentions.map((name) => [name, pack(host, name)]))),
          );
          freeNow(Object.values({ ...feed, ...host }).map(({ data }) => data));
        }
      } catch (error) {
        heap.release(state.owned);
        throw error;
      }
      freeNow([embedded.data]);
      return batchOf(state, tokenScores);
    },
  };
}
