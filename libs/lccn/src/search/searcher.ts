import {
  type EncodedBatch,
  type Engine,
  type HostFeed,
  Prefix,
  type Seq2SeqProgram,
  type StepRows,
} from '#tensor';
import { isWord, type Lattice, type Token } from '#lattice';
import type { SearchSettings } from '../config.js';
import type { Model } from '../model-folder.js';
import { canCopy } from '../network/decoder.js';
import { searchNetwork } from '../network/graphs.js';
import { sourcesOf, sourceTokens } from '../source-feed.js';
import type { Hypothesis } from './hypothesis.js';
import { NextTokens } from './next-tokens.js';
import { Salience } from './salience.js';
import { copyFeed, stepOutputs, stepSize } from './step.js';
import { NO_RULES, SummaryRules } from './summary-rules.js';
import { WordBeamSearch } from './word-beam.js';

export interface EncodedPost {
  tokens: Token[];
  /** The encoder's probability that each token is in the summary. */
  keywordScores: Float32Array;
}

export interface SearchedPost extends EncodedPost {
  /** Best first. */
  hypotheses: Hypothesis[];
}

export interface SearchRequest {
  lattice: Lattice;
  /** The text that the rules hold a summary to, when it is not the lattice's. */
  evidence?: string;
  /** For a `ProposalSearcher`, the only lines that it may write. */
  proposals?: string[];
  /** For its keyword scores: it gets no hypotheses. */
  encodeOnly?: boolean;
  /** The words that may be copied, or undefined for all. Characters always can be. */
  copyableWords?(encoded: EncodedPost): Set<string> | undefined;
}

/** Algorithm 1's line 7, for both beams of every post. */
function stepRows(searches: WordBeamSearch[]): StepRows {
  const output = searches.map(({ ready }) => ready.map(({ prefix }) => prefix));
  const input = searches.map(({ feeding }, post) => [
    ...new Set([...output[post], ...feeding.map(({ prefix }) => prefix)]),
  ]);
  // A step needs an output row, even when every hypothesis is feeding a word.
  if (output.every(({ length }) => length === 0)) {
    const post = input.findIndex(({ length }) => length > 0);
    output[post].push(input[post][0]);
  }
  return { input, output };
}

async function decode(batch: EncodedBatch, searches: WordBeamSearch[], copy: HostFeed): Promise<void> {
  while (searches.some(({ isDone }) => !isDone)) {
    const outputs = stepOutputs(await batch.step(stepRows(searches), copy));
    let row = 0;
    for (const search of searches)
      if (!search.isDone)
        search.advance(
          outputs,
          search.ready.map(() => row++),
        );
  }
}

/** Runs the searches of a batch of posts in step, over an engine's encode and step calls. */
export class Searcher {
  private constructor(
    private readonly model: Omit<Model, 'weights'>,
    readonly settings: SearchSettings,
    private readonly program: Seq2SeqProgram,
  ) {}

  static async open(engine: Engine, model: Model, settings: SearchSettings): Promise<Searcher> {
    const { config, vocabulary } = model;
    const { shape } = config;
    vocabulary.startOf(settings.style);
    const size = stepSize(shape, settings);
    const program = await engine.compileSeq2Seq(searchNetwork(shape, size), model.weights);
    return new Searcher({ config, vocabulary }, { ...settings, shortlist: size.shortlist }, program);
  }

  async search(requests: SearchRequest[]): Promise<SearchedPost[]> {
    if (requests.length === 0) return [];
    const { vocabulary, config } = this.model;
    const tokens = requests.map(({ lattice }) => sourceTokens(lattice, config.shape));
    const batch = await this.program.encode(sourcesOf(tokens, vocabulary, config.shape));
    try {
      const posts = tokens.map((tokens, post) => ({ tokens, keywordScores: batch.tokenScores[post] }));
      const words = posts.map((post, index) => requests[index].copyableWords?.(post));
      const searches = requests.map((request, post) => this.startSearch(request, posts[post]));
      const copy = copyFeed(
        tokens,
        vocabulary,
        this.settings.shortlist,
        (token, post) => !isWord(token) || (words[post]?.has(token.text) ?? true),
      );
      await decode(batch, searches, copy);
      return posts.map((post, index) => ({ ...post, hypotheses: searches[index].results }));
    } finally {
      batch.dispose();
    }
  }

  private startSearch(
    { lattice, evidence = lattice.text, encodeOnly }: SearchRequest,
    { tokens, keywordScores }: EncodedPost,
  ): WordBeamSearch {
    const { settings, model } = this;
    const copyable = canCopy(model.config.shape) ? tokens : [];
    const nextTokens = new NextTokens(copyable, model.vocabulary, settings.shortlist);
    const search = new WordBeamSearch(
      new Prefix(model.vocabulary.startOf(settings.style)),
      nextTokens,
      settings.rules ? new SummaryRules(evidence) : NO_RULES,
      new Salience(tokens, keywordScores),
      settings,
    );
    if (encodeOnly) search.ready = [];
    return search;
  }
}
