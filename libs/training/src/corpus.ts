import { basename } from 'node:path';
import { type Random, seededRandom, shuffle } from '#tensor';
import { buildLattice, type Lattice, lengthOf, type Segmenter, tokenCount } from '#lattice';
import type { LatticePair } from '#lccn';
import { cleanPost, readingWindow } from '#posts';
import { PackedPairs } from './packed-pairs.js';
import { type Pair, streamPairs } from './pair-files.js';

export interface CorpusFile {
  path: string;
  /** The file's name without its endings. */
  style: string;
  pairs: PackedPairs;
  /** Its share of the pairs drawn, at the start of the budget and at its end. */
  weights: [number, number];
}

/** Reads `FILE`, `FILE=WEIGHT` or `FILE=FIRST..LAST`. Without a weight, a file weighs as many pairs as it has. */
export async function readCorpusFile(argument: string): Promise<CorpusFile> {
  const [, path, first, last] = /^(.+?)(?:=(\d+(?:\.\d+)?)(?:\.\.(\d+(?:\.\d+)?))?)?$/s.exec(argument)!;
  const pairs = await PackedPairs.from(streamPairs(path));
  const weight = Number(first ?? pairs.length);
  return {
    path,
    style: basename(path).replace(/(.)\..*/, '$1'),
    pairs,
    weights: [weight, Number(last ?? weight)],
  };
}

export interface Reading {
  segmenters: Segmenter[];
  window: number;
}

const SUMMARY_LENGTHS = { least: 4, most: 40 };
/** A headline that shares fewer of its characters with the post would teach the model to invent. */
const LEAST_OVERLAP = 0.3;

/** Spaces are kept only where they part Latin words or numbers. */
const tidySummary = (summary: string): string =>
  summary
    .replace(/[#\u200b]/g, '')
    .replace(/\s+/g, ' ')
    .replace(/(?<!\w) | (?!\w)/g, '');

/** A pair as the served model would see it, or nothing if it is unfit to learn from. */
export function toLatticePair(
  pair: Pair,
  style: string,
  { segmenters, window }: Reading,
): LatticePair | undefined {
  const cleaned = cleanPost(pair.text).text;
  const text = [...cleaned].slice(0, readingWindow(cleaned, window)).join('');
  const summary = tidySummary(pair.summary);
  const length = lengthOf(summary);
  const shared = [...summary].filter((character) => text.includes(character)).length;
  if (length < SUMMARY_LENGTHS.least || length > SUMMARY_LENGTHS.most || shared < LEAST_OVERLAP * length)
    return undefined;
  return { lattice: buildLattice(text, segmenters), summary, style };
}

/** A pair, made ready for one kind of network. */
export interface Example {
  lattice: Lattice;
}

export interface ExampleMaker<Made extends Example> {
  /** Gives nothing for a pair that is unfit to learn from. */
  make(pair: Pair, style: string): Made | undefined;
  /** What a fit pair needs, in words. */
  needs: string;
}

export const latticePairs = (reading: Reading): ExampleMaker<LatticePair> => ({
  make: (pair, style) => toLatticePair(pair, style, reading),
  needs: `a summary needs ${SUMMARY_LENGTHS.least} to ${SUMMARY_LENGTHS.most} characters, some of them from its text`,
});

/** Batches of like length, which waste little on padding. */
export function batchesByLength<Made extends Example>(pairs: Made[], size: number): Made[][] {
  const sorted = pairs
    .map((pair) => ({ pair, tokens: tokenCount(pair.lattice) }))
    .sort((a, b) => a.tokens - b.tokens);
  return Array.from({ length: Math.ceil(sorted.length / size) }, (_, batch) =>
    sorted.slice(batch * size, (batch + 1) * size).map(({ pair }) => pair),
  );
}

const BATCHES_SORTED_TOGETHER = 32;

/** Draws from the files by weight, and goes through the whole of a file before it repeats a pair. */
export class Sampler<Made extends Example> {
  private readonly orders = new Map<CorpusFile, { epoch: number; order: number[] }>();
  private waiting: Made[][] = [];

  constructor(
    private readonly files: CorpusFile[],
    private readonly maker: ExampleMaker<Made>,
    private readonly seed: number,
    /** How many pairs of each file were drawn: all that a resumed run needs to go on from there. */
    readonly drawn: Record<string, number> = {},
  ) {}

  /** `progress` is the share of the budget that is spent. */
  nextBatch(size: number, progress: number): Made[] {
    if (this.waiting.length === 0) {
      const random = seededRandom(Object.values(this.drawn).reduce((sum, count) => sum + count, this.seed));
      const pairs = Array.from({ length: size * BATCHES_SORTED_TOGETHER }, () =>
        this.draw(this.pickFile(random, progress)),
      );
      this.waiting = shuffle(batchesByLength(pairs, size), random);
    }
    return this.waiting.pop()!;
  }

  private pickFile(random: Random, progress: number): CorpusFile {
    const weights = this.files.map(({ weights: [first, last] }) => first + (last - first) * progress);
    let point = random() * weights.reduce((sum, weight) => sum + weight);
    return this.files.find((_, file) => (point -= weights[file]) < 0) ?? this.files[0];
  }

  private draw(file: CorpusFile): Made {
    for (let tries = 0; tries < 2 * file.pairs.length; tries++) {
      const count = this.drawn[file.path] ?? 0;
      this.drawn[file.path] = count + 1;
      const epoch = Math.floor(count / file.pairs.length);
      if (this.orders.get(file)?.epoch !== epoch) {
        this.orders.set(file, {
          epoch,
          order: shuffle([...Array(file.pairs.length).keys()], seededRandom(this.seed + epoch)),
        });
      }
      const pair = file.pairs.at(this.orders.get(file)!.order[count % file.pairs.length]);
      const example = this.maker.make(pair, file.style);
      if (example) return example;
    }
    throw new Error(`${file.path} has no usable pair: ${this.maker.needs}`);
  }
}
