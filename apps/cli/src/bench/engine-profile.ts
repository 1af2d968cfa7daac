import { type Engine, openEngine } from '#engines';
import { tokenCount } from '#lattice';
import { readModel, Searcher } from '#lccn';
import { describeModel, type SelectedPost } from '#summary';
import type { BenchSettings } from '../commands/bench.js';
import { rounded, secondsOf } from './measures.js';

const BATCH = 10;

/** Milliseconds a post in the encoder's graph, the decoder's, and the TypeScript around them, on one thread. */
export async function profileEngine(
  posts: SelectedPost[],
  settings: BenchSettings,
): Promise<Record<'encoder' | 'decoder' | 'search', number>> {
  const engine = await openEngine({ ...settings, threads: 1 });
  const seconds = { encoder: 0, decoder: 0 };
  const timed: Engine = {
    ...engine,
    async compile(...args) {
      const program = await engine.compile(...args);
      return {
        async run(feed) {
          const began = performance.now();
          const outputs = await program.run(feed);
          seconds['keywordScores' in outputs.host ? 'encoder' : 'decoder'] +=
            (performance.now() - began) / 1000;
          return outputs;
        },
      };
    },
  };
  const model = await readModel((await describeModel(settings.model)).folder);
  const { search } = model.config;
  const searcher = await Searcher.open(timed, model, { ...search, beam: settings.beam ?? search.beam });
  const requests = posts
    .filter(({ method }) => method === 'lccn')
    .map(({ lattice }) => ({ lattice }))
    .sort((a, b) => tokenCount(a.lattice) - tokenCount(b.lattice));
  const searchAll = async (): Promise<void> => {
    seconds.encoder = seconds.decoder = 0;
    for (let first = 0; first < requests.length; first += BATCH)
      await searcher.search(requests.slice(first, first + BATCH));
  };

  await searchAll(); // warms up
  const total = await secondsOf(searchAll);
  const perPost = (spent: number): number => rounded((1000 * spent) / posts.length);
  const { encoder, decoder } = seconds;
  return { encoder: perPost(encoder), decoder: perPost(decoder), search: perPost(total - encoder - decoder) };
}
