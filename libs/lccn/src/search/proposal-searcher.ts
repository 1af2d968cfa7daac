import { type Engine, Prefix, type TreeProgram } from '#tensor';
import type { SearchSettings } from '../config.js';
import type { Model } from '../model-folder.js';
import { canCopy } from '../network/decoder.js';
import { searchNetwork } from '../network/graphs.js';
import { sourcesOf, sourceTokens } from '../source-feed.js';
import type { Vocabulary } from '../vocabulary.js';
import { NextTokens } from './next-tokens.js';
import { ProposalRules } from './proposal-rules.js';
import { NO_SALIENCE } from './salience.js';
import type { SearchedPost, SearchRequest } from './searcher.js';
import { copyFeed, stepOutputs, stepSize } from './step.js';
import { WordBeamSearch } from './word-beam.js';

/** Every prefix of the lines, the empty one first. Lines that begin alike share theirs. */
function prefixesOf(lines: string[], startId: number, vocabulary: Vocabulary): Prefix[] {
  const root = new Prefix(startId);
  const prefixes = new Set([root]);
  for (const line of lines) {
    let prefix = root;
    for (const character of line) prefixes.add((prefix = prefix.followedBy(vocabulary.idOf(character))));
  }
  return [...prefixes];
}

/**
 * The word-enhanced beam search, held to a selector's lines. All that it can ask the decoder is then known beforehand,
 * so the decoder runs once, and the search reads its answers.
 */
export class ProposalSearcher {
  private constructor(
    private readonly model: Omit<Model, 'weights'>,
    readonly settings: SearchSettings,
    private readonly program: TreeProgram,
  ) {}

  static async open(engine: Engine, model: Model, settings: SearchSettings): Promise<ProposalSearcher> {
    const { config, vocabulary } = model;
    vocabulary.startOf(settings.style);
    const size = stepSize(config.shape, settings);
    const program = await engine.compileTrees(searchNetwork(config.shape, size), model.weights);
    return new ProposalSearcher({ config, vocabulary }, { ...settings, shortlist: size.shortlist }, program);
  }

  async search(requests: Pick<SearchRequest, 'lattice' | 'proposals'>[]): Promise<SearchedPost[]> {
    if (requests.length === 0) return [];
    const { vocabulary, config } = this.model;
    const { shortlist, style } = this.settings;
    const tokens = requests.map(({ lattice }) => sourceTokens(lattice, config.shape));
    const trees = requests.map(({ proposals = [] }) =>
      prefixesOf(proposals, vocabulary.startOf(style), vocabulary),
    );
    const decoded = await this.program.decode(sourcesOf(tokens, vocabulary, config.shape), trees, (posts) =>
      copyFeed(
        posts.map((post) => tokens[post]),
        vocabulary,
        shortlist,
      ),
    );
    // Every proposal is followed to its end, however unlikely.
    const unbounded = { ...this.settings, margin: Infinity, beam: Infinity };

    return requests.map(({ proposals = [] }, post) => {
      const nextTokens = new NextTokens(canCopy(config.shape) ? tokens[post] : [], vocabulary, shortlist);
      const search = new WordBeamSearch(
        trees[post][0],
        nextTokens,
        new ProposalRules(proposals),
        NO_SALIENCE,
        unbounded,
      );
      const outputs = stepOutputs(decoded[post].outputs);
      while (!search.isDone)
        search.advance(
          outputs,
          search.ready.map(({ prefix }) => prefix.row),
        );
      return { tokens: tokens[post], keywordScores: decoded[post].tokenScores, hypotheses: search.results };
    });
  }
}
