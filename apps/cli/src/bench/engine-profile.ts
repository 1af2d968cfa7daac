import { compilePadded, type Engine, openEngine } from '#tensor';
import { tokenCount } from '#lattice';
import {
  type Model,
  ProposalSearcher,
  readModel,
  Searcher,
  type SearchRequest,
  type SearchSettings,
} from '#lccn';
import { describeModel, leadOf, type SelectedPost } from '#summarize';
import type { BenchSettings } from './settings.js';
import { rounded, secondsOf } from './measures.js';

const BATCH = 10;

/** A searcher that adds up its seconds in the encoder's graphs, in the decoder's, and outside both. A wide pass counts as the encoder's. */
class TimedSearcher {
  seconds = { encoder_graphs: 0, decoder_graphs: 0, outside_graphs: 0 };
  private searcher!: Searcher | ProposalSearcher;
  private phase: 'encoder_graphs' | 'decoder_graphs' = 'encoder_graphs';

  static async open(
    engine: Engine,
    model: Model,
    settings: SearchSettings,
    Search: typeof Searcher | typeof ProposalSearcher,
  ): Promise<TimedSearcher> {
    const timed = new TimedSearcher();
    const compile: Engine['compile'] = async (...args) => {
      const program = await engine.compile(...args);
      return {
        async run(feed) {
          const began = performance.now();
          const outputs = await program.run(feed);
          const seconds = (performance.now() - began) / 1000;
          timed.seconds[timed.phase] += seconds;
          timed.seconds.outside_graphs -= seconds;
          return outputs;
        },
      };
    };
    const compileSeq2Seq: Engine['compileSeq2Seq'] = async (...args) => {
      const program = await { ...engine, compile }.compileSeq2Seq(...args);
      return {
        encode(sources) {
          timed.phase = 'encoder_graphs';
          return program.encode(sources).finally(() => (timed.phase = 'decoder_graphs'));
        },
      };
    };
    timed.searcher = await Search.open({ ...engine, compile, compileSeq2Seq }, model, settings);
    return timed;
  }

  async search(requests: SearchRequest[]): Promise<void> {
    const seconds = await secondsOf(() => this.searcher.search(requests));
    this.seconds.outside_graphs += seconds;
  }
}

/** Milliseconds a post on one thread. Where the steps run on SIMD kernels, it also times them as the engine's graphs, in turn. */
export async function profileEngine(posts: SelectedPost[], settings: BenchSettings): Promise<object> {
  const engine = await openEngine({ ...settings, threads: 1 });
  const { folder, proposers } = await describeModel(settings.model);
  const model = await readModel(folder);
  const search = { ...model.config.search, beam: settings.beam ?? model.config.search.beam };
  const padded: Engine = {
    ...engine,
    compileSeq2Seq(network, weights) {
      return compilePadded(this, network, weights);
    },
  };
  const hasSimdSteps = settings.engine === 'onnx' && settings.device === 'cpu';
  const searchers: Record<string, TimedSearcher> = proposers
    ? { wide_pass: await TimedSearcher.open(engine, model, search, ProposalSearcher) }
    : {
        graph_steps: await TimedSearcher.open(padded, model, search, Searcher),
        ...(hasSimdSteps && { simd_steps: await TimedSearcher.open(engine, model, search, Searcher) }),
      };
  const requests = posts
    .filter(({ method }) => method === 'lccn')
    .map((post) => ({ lattice: leadOf(post), proposals: post.lines?.map(({ text }) => text) }))
    .sort((a, b) => tokenCount(a.lattice) - tokenCount(b.lattice));
  const searchAll = async (): Promise<void> => {
    for (const timed of Object.values(searchers))
      timed.seconds = { encoder_graphs: 0, decoder_graphs: 0, outside_graphs: 0 };
    for (let first = 0; first < requests.length; first += BATCH)
      for (const timed of Object.values(searchers)) await timed.search(requests.slice(first, first + BATCH));
  };

  await searchAll(); // warms up
  await searchAll();
  const perPost = ({ seconds }: TimedSearcher): object =>
    Object.fromEntries(
      Object.entries(seconds).map(([part, spent]) => [part, rounded((1000 * spent) / posts.length)]),
    );
  return Object.fromEntries(Object.entries(searchers).map(([name, timed]) => [name, perPost(timed)]));
}
