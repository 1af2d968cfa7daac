import {
  disposeAll,
  type Engine,
  floats,
  type HostTensor,
  indexList,
  type Program,
  type ResidentTensor,
} from '#tensor';
import type { Shape } from '../config.js';
import type { Model } from '../model-folder.js';
import { encodeGraph, keepGraph, NEXT, stepGraph, type StepSize } from '../network/graphs.js';
import { keysAndValues, layerNames } from '../network/memory.js';
import { sourceFeed } from '../source-feed.js';
import type { Batch, CopyFeed, Encode } from './batch.js';
import { type CacheSize, paddedFeed } from './padded-feed.js';
import { rowFeed, type StepRows } from './step-rows.js';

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

/** Posts padded to one length, and their beams to one width, so that each step is a few large operations. */
class PaddedBatch implements Batch {
  /** The posts that `memory` still holds. */
  private posts: number[];
  private cache?: Residents;
  private cacheSize: CacheSize;

  constructor(
    readonly keywordScores: Float32Array[],
    private memory: Residents,
    private readonly padding: HostTensor,
    private readonly shape: Shape,
    private readonly programs: Record<'step' | 'keep', Program>,
  ) {
    this.posts = [...keywordScores.keys()];
    this.cacheSize = { posts: 1, heads: shape.heads, columns: 1 };
  }

  async step(all: StepRows, { copyBias, listedIds }: CopyFeed): Promise<Record<string, HostTensor>> {
    await this.dropFinished(all);
    const { posts } = this;
    const rows = { fed: posts.map((post) => all.fed[post]), asked: posts.map((post) => all.asked[post]) };
    const { feed, size } = paddedFeed(rows, this.cacheSize);
    const { host, resident } = await this.programs.step.run({
      ...(this.cache ?? this.emptyCache()),
      ...this.memory,
      ...rowFeed(rows),
      ...feed,
      padding: keepRows(this.padding, posts),
      copyBias: keepRows(copyBias, posts),
      listedIds: keepRows(listedIds, posts),
    });
    disposeAll(this.cache ?? {});
    [this.cache, this.cacheSize] = [asInputs(resident), size];
    return host;
  }

  dispose(): void {
    disposeAll({ ...this.memory, ...this.cache });
  }

  private emptyCache(): Record<string, HostTensor> {
    const { heads, width } = this.shape;
    const names = keysAndValues(layerNames(this.shape, 'self'));
    return Object.fromEntries(names.map((name) => [name, floats([1, heads, 1, width / heads])]));
  }

  private async dropFinished({ fed }: StepRows): Promise<void> {
    const kept = this.posts.flatMap((post, place) => (fed[post].length > 0 ? [place] : []));
    if (kept.length > this.posts.length * (1 - FINISHED_SHARE)) return;
    const { resident } = await this.programs.keep.run({ ...this.memory, keptPosts: indexList(kept) });
    disposeAll(this.memory);
    this.memory = asInputs(resident);
    this.posts = kept.map((place) => this.posts[place]);
  }
}

/** For GPUs and TensorFlow.js. */
export async function openPadded(
  engine: Engine,
  { config: { shape }, vocabulary, weights }: Model,
  size: StepSize,
): Promise<Encode> {
  const isResident = (output: string): boolean => output.startsWith(NEXT);
  const encode = await engine.compile(encodeGraph(shape), weights, { isResident });
  const programs = {
    step: await engine.compile(stepGraph(shape, size), weights, { isResident }),
    keep: await engine.compile(keepGraph(shape), weights, { isResident }),
  };
  return async (posts) => {
    const source = sourceFeed(posts, vocabulary, shape);
    const { host, resident } = await encode.run(source);
    const {
      data,
      shape: [, longest],
    } = host.keywordScores;
    const scores = posts.map(({ length }, post) =>
      (data as Float32Array).subarray(post * longest, post * longest + length),
    );
    return new PaddedBatch(scores, asInputs(resident), source.padding, shape, programs);
  };
}
