import type { EncodedBatch, Engine, HostFeed, HostTensor, Seq2SeqProgram, StepRows } from '#tensor';
import { isWord, type Lattice, type Token } from '#lattice';
import type { SearchSettings } from '../config.js';
import type { Model } from '../model-folder.js';
import { canCopy } from '../network/decoder.js';
import { COPY_INPUTS, searchNetwork } from '../network/graphs.js';
import { sourcesOf, sourceTokens, tokenMask, tokenTable } from '../source-feed.js';
import type { Hypothesis } from './hypothesis.js';
import { NextTokens, shortlistId, type StepOutputs } from './next-tokens.js';
import { ProposalRules } from './proposal-rules.js';
import { Salience } from './salience.js';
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
  /** The only lines that it may write. */
  proposals?: string[];
  /** For its keyword scores: it gets no hypotheses. */
  encodeOnly?: boolean;
  /** The words that may be copied, or undefined for all. Characters always can be. */
  copyableWords?(encoded: EncodedPost): Set<string> | undefined;
}

function stepOutputs(host: Record<string, HostTensor>): StepOutputs {
  const floatsOf = (name: string): Float32Array => host[name].data as Float32Array;
  return {
    topProbabilities: floatsOf('topProbabilities'),
    topIds: host.topIds.data as Int32Array,
    top: host.topIds.shape[1],
    copy: host.gate && {
      gate: floatsOf('gate'),
      attention: floatsOf('attention'),
      sourceProbabilities: floatsOf('sourceProbabilities'),
      tokens: host.attention.shape[1],
    },
  };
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
    let firstRow = 0;
    for (const search of searches) {
      const rows = search.ready.length;
      if (!search.isDone) search.advance(outputs, firstRow);
      firstRow += rows;
    }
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
    // The plain Transformer cannot copy what the shortlist leaves out.
    const shortlist = Math.min(canCopy(shape) ? settings.shortlist : Infinity, shape.vocabularySize);
    // One more than the beam, since UNK may take a place.
    const top = Math.min(settings.beam + 1, shortlist);
    const program = await engine.compileSeq2Seq(searchNetwork(shape, { shortlist, top }), model.weights);
    return new Searcher({ config, vocabulary }, { ...settings, shortlist }, program);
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
      const copy = COPY_INPUTS.feed({
        mask: tokenMask(tokens, (token, post) => !isWord(token) || (words[post]?.has(token.text) ?? true)),
        ids: tokenTable(tokens, ({ text }) => shortlistId(text, vocabulary, this.settings.shortlist)),
      });
      await decode(batch, searches, copy);
      return posts.map((post, index) => ({ ...post, hypotheses: searches[index].results }));
    } finally {
      batch.dispose();
    }
  }

  private startSearch(
    { lattice, evidence = lattice.text, proposals, encodeOnly }: SearchRequest,
    { tokens, keywordScores }: EncodedPost,
  ): WordBeamSearch {
    const { settings, model } = this;
    const copyable = canCopy(model.config.shape) ? tokens : [];
    const nextTokens = new NextTokens(copyable, model.vocabulary, settings.shortlist);
    let rules = NO_RULES;
    if (proposals) rules = new ProposalRules(proposals);
    else if (settings.rules) rules = new SummaryRules(evidence);
    const search = new WordBeamSearch(
      model.vocabulary.startOf(settings.style),
      nextTokens,
      rules,
      new Salience(tokens, keywordScores),
      // Every proposal is followed to its end, however unlikely.
      proposals ? { ...settings, margin: Infinity, beam: Infinity } : settings,
    );
    if (encodeOnly) search.ready = [];
    return search;
  }
}
