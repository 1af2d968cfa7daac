import type { GraphCompiler } from '../engine.js';
import type { Graph } from '../ops.js';
import { type FloatTensor, freeNow, type Weights } from '../tensors.js';
import { EMBEDDED_INPUTS, sequenceOf } from './memory.js';
import { PADDING_INPUTS, PaddedAttention } from './padded-attention.js';
import { paddingFeed, stepFeed } from './padded-feed.js';
import type { DecodedTree, Seq2Seq, TreeProgram } from './seq2seq.js';
import { ROW_INPUTS, rowFeed } from './step-rows.js';

const treeGraph =
  (network: Seq2Seq, alone: boolean): Graph =>
  (ops) => {
    const { padding } = PADDING_INPUTS.read(ops);
    const { memory, tokenScores } = network.encode(
      ops,
      EMBEDDED_INPUTS.read(ops).tokens,
      alone ? undefined : padding,
    );
    const attention = new PaddedAttention(ops, network, memory, padding);
    return { ...network.decoder(ops)(attention, ROW_INPUTS.read(ops)), tokenScores };
  };

/**
 * Decodes prefixes that are known beforehand, in one wide pass in place of a step for each character. With `alone`,
 * which suits a CPU, a batch is embedded together and then each sequence has its own pass, so that no bit of a result
 * depends on the batch.
 */
export async function compileTrees(
  compiler: GraphCompiler,
  network: Seq2Seq,
  weights: Weights,
  { alone }: { alone: boolean },
): Promise<TreeProgram> {
  const embedder = await compiler.compile((ops) => ({ tokens: network.embed(ops) }), weights);
  const pass = await compiler.compile(treeGraph(network, alone), weights, {
    int8: alone ? 'tensor' : undefined,
  });
  return {
    async decode(sources, trees, feedOf) {
      const embedded = (await embedder.run(sources.embedFeed)).host.tokens as FloatTensor;
      const all = [...trees.keys()];
      const decoded: DecodedTree[] = [];
      for (const group of alone ? all.map((sequence) => [sequence]) : [all]) {
        const lengths = group.map((sequence) => sources.lengths[sequence]);
        const prefixes = group.map((sequence) => trees[sequence]);
        const rows = { input: prefixes, output: prefixes };
        const sourceFeed = sources.encodeFeed(group);
        const { host } = await pass.run({
          ...sourceFeed,
          ...EMBEDDED_INPUTS.feed({ tokens: alone ? sequenceOf(embedded, group[0], lengths[0]) : embedded }),
          ...paddingFeed(lengths),
          ...rowFeed(rows),
          ...stepFeed(rows, { sequences: 0, heads: network.heads, columns: 0 }).feed,
          ...feedOf(group),
        });
        freeNow(Object.values(sourceFeed).map(({ data }) => data));
        for (const [place, length] of lengths.entries())
          decoded.push({
            tokenScores: sequenceOf(host.tokenScores as FloatTensor, place, length).data,
            outputs: host,
          });
      }
      freeNow([embedded.data]);
      return decoded;
    },
  };
}
