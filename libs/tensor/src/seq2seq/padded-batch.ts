import type { GraphCompiler, Program, ResidentTensor } from '../engine.js';
import type { HostFeed } from '../inputs.js';
import { floats, type HostTensor, indexList, type Weights } from '../tensors.js';
import { asNextInputs, isStateOutput, stateFeed } from './memory.js';
import { type CacheSize, paddingFeed, stepFeed } from './padded-feed.js';
import { compactGraph, encodeGraph, KEPT_INPUTS, stepGraph } from './padded-graphs.js';
import type { EncodedBatch, Seq2Seq, Seq2SeqProgram } from './seq2seq.js';
import { rowFeed, type StepRows } from './step-rows.js';

type Residents = Record<string, ResidentTensor>;
/** Dropping finished sequences copies the memory of the others, so it waits until it saves this much. */
const FINISHED_SHARE = 0.25;

function disposeAll(tensors: Residents): void {
  for (const tensor of Object.values(tensors)) tensor.dispose();
}

function keepRows({ data, shape }: HostTensor, kept: number[]): HostTensor {
  const size = data.length / shape[0];
  const rows = data.slice(0, kept.length * size);
  kept.forEach((row, place) => rows.set(data.subarray(row * size, (row + 1) * size), place * size));
  return { data: rows, shape: [kept.length, ...shape.slice(1)] } as HostTensor;
}

/** Sources padded to one length, and their beams to one width, so that each step is a few large operations. */
class PaddedBatch implements EncodedBatch {
  /** The sequences that `memory` still holds. */
  private sequences: number[];
  private cache?: Residents;
  private cacheSize: CacheSize;

  constructor(
    readonly tokenScores: Float32Array[],
    private memory: Residents,
    private readonly padding: HostFeed,
    private readonly network: Seq2Seq,
    private readonly programs: Record<'step' | 'compact', Program>,
  ) {
    this.sequences = [...tokenScores.keys()];
    this.cacheSize = { sequences: 1, heads: network.heads, columns: 1 };
  }

  async step(all: StepRows, bySequence: HostFeed): Promise<Record<string, HostTensor>> {
    await this.dropFinished(all);
    const { sequences } = this;
    const rows = {
      input: sequences.map((sequence) => all.input[sequence]),
      output: sequences.map((sequence) => all.output[sequence]),
    };
    const numbered = rowFeed(rows);
    const { feed, size } = stepFeed(rows, this.cacheSize);
    for (const [name, tensor] of Object.entries({ ...bySequence, ...this.padding }))
      feed[name] = keepRows(tensor, sequences);
    const { host, resident } = await this.programs.step.run({
      ...(this.cache ?? this.emptyCache()),
      ...this.memory,
      ...numbered,
      ...feed,
    });
    disposeAll(this.cache ?? {});
    [this.cache, this.cacheSize] = [asNextInputs(resident), size];
    return host;
  }

  dispose(): void {
    disposeAll({ ...this.memory, ...this.cache });
  }

  private emptyCache(): HostFeed {
    const { heads, width, selfAttentions } = this.network;
    const empty = floats([1, heads, 1, width / heads]);
    return Object.fromEntries(
      selfAttentions.flatMap((name) => Object.entries(stateFeed(name, { keys: empty, values: empty }))),
    );
  }

  private async dropFinished({ input }: StepRows): Promise<void> {
    const kept = this.sequences.flatMap((sequence, place) => (input[sequence].length > 0 ? [place] : []));
    if (kept.length > this.sequences.length * (1 - FINISHED_SHARE)) return;
    const { resident } = await this.programs.compact.run({
      ...this.memory,
      ...KEPT_INPUTS.feed({ sequences: indexList(kept) }),
    });
    disposeAll(this.memory);
    this.memory = asNextInputs(resident);
    this.sequences = kept.map((place) => this.sequences[place]);
  }
}

/** For GPUs and TensorFlow.js. */
export async function compilePadded(
  compiler: GraphCompiler,
  network: Seq2Seq,
  weights: Weights,
): Promise<Seq2SeqProgram> {
  const options = { isResident: isStateOutput };
  const encoder = await compiler.compile(encodeGraph(network), weights, options);
  const programs = {
    step: await compiler.compile(stepGraph(network), weights, options),
    compact: await compiler.compile(compactGraph(network), weights, options),
  };
  return {
    async encode(sources) {
      const { lengths, embedFeed } = sources;
      const padding = paddingFeed(lengths);
      const { host, resident } = await encoder.run({
        ...embedFeed,
        ...sources.encodeFeed([...lengths.keys()]),
        ...padding,
      });
      const longest = Math.max(...lengths);
      const scores = lengths.map((length, sequence) =>
        (host.tokenScores.data as Float32Array).subarray(sequence * longest, sequence * longest + length),
      );
      return new PaddedBatch(scores, asNextInputs(resident), padding, network, programs);
    },
  };
}
