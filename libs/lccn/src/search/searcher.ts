import {
  disposeAll,
  type Engine,
  type Feed,
  floats,
  type HostTensor,
  indexList,
  type Program,
  type ResidentTensor,
} from '#engines';
import { isWord, type Lattice, type Token } from '#lattice';
import type { SearchSettings } from '../config.js';
import type { Model } from '../model-folder.js';
import { cacheNames } from '../network/decoder.js';
import { encodeGraph, keepGraph, NEXT, stepGraph } from '../network/graphs.js';
import { sourceFeed, sourceTokens, tokenMask, tokenTable } from '../source-feed.js';
import type { Hypothesis } from './hypothesis.js';
import { listedId, NextTokens, type StepOutputs } from './next-tokens.js';
import { Salience } from './salience.js';
import { stepFeed } from './step-feed.js';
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
  /** For its keyword scores: it gets no hypotheses. */
  encodeOnly?: boolean;
  /** The words that may be copied, or undefined for all. Characters always can be. */
  copyableWords?(encoded: EncodedPost): Set<string> | undefined;
}

type Residents = Record<string, ResidentTensor>;
/** Dropping finished posts copies the memory of the others, so it waits until it saves this much. */
const FINISHED_SHARE = 0.25;

const asInputs = (outputs: Residents): Residents =>
  Object.fromEntries(Object.entries(outputs).map(([name, tensor]) => [name.slice(NEXT.length), tensor]));

function keepRows({ data, shape }: HostTensor, kept: number[]): HostTensor {
  const size = data.length / shape[0];
  const rows = data.slice(0, kept.length * size);
  kept.forEach((row, place) => rows.set(data.subarray(row * size, (row + 1) * size), place * size));
  return { data: rows, shape: [kept.length, ...shape.slice(1)] } as HostTensor;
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

/** Runs the searches of a batch of posts in step, over an engine's encode and step calls. */
export class Searcher {
  private constructor(
    private readonly model: Omit<Model, 'weights'>,
    readonly settings: SearchSettings,
    private readonly programs: Record<'encode' | 'step' | 'keep', Program>,
  ) {}

  static async open(
    engine: Engine,
    { weights, ...model }: Model,
    settings: SearchSettings,
  ): Promise<Searcher> {
    const { shape } = model.config;
    model.vocabulary.startOf(settings.style);
    // The plain Transformer cannot copy what the shortlist leaves out.
    const shortlist = Math.min(
      shape.architecture === 'transformer' ? Infinity : settings.shortlist,
      shape.vocabularySize,
    );
    const isResident = (output: string): boolean => output.startsWith(NEXT);
    // One more than the beam, since UNK may take a place.
    const top = Math.min(settings.beam + 1, shortlist);
    return new Searcher(
      model,
      { ...settings, shortlist },
      {
        encode: await engine.compile(encodeGraph(shape), weights, isResident),
        step: await engine.compile(stepGraph(shape, shortlist, top), weights, isResident),
        keep: await engine.compile(keepGraph(shape), weights, isResident),
      },
    );
  }

  async search(requests: SearchRequest[]): Promise<SearchedPost[]> {
    if (requests.length === 0) return [];
    const { vocabulary, config } = this.model;
    const tokens = requests.map(({ lattice }) => sourceTokens(lattice, config.shape));
    const source = sourceFeed(tokens, vocabulary, config.shape);
    const { host, resident } = await this.programs.encode.run(source);
    const scores = host.keywordScores.data as Float32Array;
    const posts = tokens.map((tokens, post) => {
      const first = post * host.keywordScores.shape[1];
      return { tokens, keywordScores: scores.subarray(first, first + tokens.length) };
    });

    const words = posts.map((post, index) => requests[index].copyableWords?.(post));
    const searches = requests.map((request, post) => this.startSearch(request, posts[post]));
    await this.decode(searches, asInputs(resident), {
      padding: source.padding,
      copyBias: tokenMask(tokens, (token, post) => !isWord(token) || (words[post]?.has(token.text) ?? true)),
      listedIds: tokenTable(tokens, ({ text }) => listedId(text, vocabulary, this.settings.shortlist)),
    });
    return posts.map((post, index) => ({ ...post, hypotheses: searches[index].results }));
  }

  private startSearch(
    { lattice, evidence = lattice.text, encodeOnly }: SearchRequest,
    { tokens, keywordScores }: EncodedPost,
  ): WordBeamSearch {
    const { settings, model } = this;
    const copyable = model.config.shape.architecture === 'transformer' ? [] : tokens;
    const nextTokens = new NextTokens(copyable, model.vocabulary, settings.shortlist);
    const rules = settings.rules ? new SummaryRules(evidence) : NO_RULES;
    const search = new WordBeamSearch(
      model.vocabulary.startOf(settings.style),
      nextTokens,
      rules,
      new Salience(tokens, keywordScores),
      settings,
    );
    if (encodeOnly) search.ready = [];
    return search;
  }

  /** `memory` and `perPost` have a first axis of posts. It disposes of `memory`. */
  private async decode(
    searches: WordBeamSearch[],
    memory: Residents,
    perPost: Record<string, HostTensor>,
  ): Promise<void> {
    const { shape } = this.model.config;
    const emptyCache: Feed = Object.fromEntries(
      cacheNames(shape).map((name) => [name, floats([1, shape.heads, 1, shape.width / shape.heads])]),
    );
    let cache: Residents = {};
    let cacheSize = { posts: 1, heads: shape.heads, columns: 1 };
    try {
      for (;;) {
        const kept = searches.flatMap(({ isDone }, post) => (isDone ? [] : [post]));
        if (kept.length === 0) return;
        if (kept.length <= searches.length * (1 - FINISHED_SHARE)) {
          const { resident } = await this.programs.keep.run({ ...memory, keptPosts: indexList(kept) });
          disposeAll(memory);
          memory = asInputs(resident);
          perPost = Object.fromEntries(
            Object.entries(perPost).map(([name, tensor]) => [name, keepRows(tensor, kept)]),
          );
          searches = kept.map((post) => searches[post]);
        }

        const step = stepFeed(searches, cacheSize);
        const { host, resident } = await this.programs.step.run({
          ...emptyCache,
          ...cache,
          ...memory,
          ...perPost,
          ...step.feed,
        });
        disposeAll(cache);
        [cache, cacheSize] = [asInputs(resident), step.size];

        const outputs = stepOutputs(host);
        let firstRow = 0;
        for (const search of searches) {
          const rows = search.ready.length;
          if (!search.isDone) search.advance(outputs, firstRow);
          firstRow += rows;
        }
      }
    } finally {
      disposeAll(memory);
      disposeAll(cache);
    }
  }
}
