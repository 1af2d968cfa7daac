import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { tokenCount } from '#lattice';
import { Pool, type PoolSettings, PostInferenceError, type RunOptions } from '#workers';
import { describeModel } from '../models.js';
import { openSelector } from '../selector.js';
import type {
  ModelDescription,
  Device,
  PreparedPost,
  SelectedPost,
  SelectorName,
  SelectorSettings,
  SummarizerSettings,
  Summary,
  WithText,
} from '../types.js';

const MAX_CORES = 8;
const WORKER_BYTES = 2 ** 30;
/** Past these sizes a batch costs latency and memory, and gains little speed. */
const SUMMARIZER_TOKENS: Record<Device, number> = { cpu: 1600, webgpu: 16_000, cuda: 32_000 };
const SELECTOR_TOKENS: Record<Device, number> = { cpu: 1000, webgpu: 4000, cuda: 16_000 };

export interface PostPool {
  readonly device: Device;
  /** How many posts to keep under way so that every worker has full batches of similar lengths. */
  readonly capacity: number;
  /** Why no worker is running, or undefined while one is. */
  readonly failure: Error | undefined;
  /** The worker processes. */
  readonly pids: number[];
  /** Resolves when the queue has room. A caller with no bound of its own awaits it before each post. */
  room(): Promise<void>;
  /** Ends the workers at once: await the posts that matter first. */
  close(): Promise<void>;
}

/** A post's promise rejects with a PostInferenceError when the post itself is at fault, and only then. */
export interface SummarizerPool extends PostPool {
  readonly model: ModelDescription;
  summarize(post: WithText<SelectedPost>, options?: RunOptions): Promise<Summary>;
}

export interface SelectorPool extends PostPool {
  readonly selector: SelectorName;
  select(post: WithText<PreparedPost>, options?: Pick<RunOptions, 'replay'>): Promise<SelectedPost>;
}

const usableCores = (): number => Math.min(availableParallelism(), MAX_CORES);

function defaultWorkers(device: Device): number {
  const memory = Math.min(process.constrainedMemory() || Infinity, totalmem());
  return device === 'cpu' ? Math.max(1, Math.min(usableCores(), Math.floor(memory / WORKER_BYTES))) : 1;
}

/** The model does not read a verbatim or skipped post. */
const tokensOf = ({ method, lattice }: PreparedPost): number => (method === 'lccn' ? tokenCount(lattice) : 1);

/** Throws the engine's own error when the model or the device cannot be opened. */
export async function openSummarizerPool(
  settings: Omit<SummarizerSettings, 'threads'> & PoolSettings,
): Promise<SummarizerPool> {
  const { model, engine, device, beam, threads = 1 } = settings;
  const pool = new Pool<WithText<SelectedPost>, Summary, ModelDescription>({
    ...settings,
    predictorModule: join(import.meta.dirname, 'summarizer-predictor.js'),
    settings: { model, engine, device, beam, threads } satisfies SummarizerSettings,
    workers:
      settings.workers ??
      ((await describeModel(model)).proposers
        ? Math.ceil(defaultWorkers(device) / 2)
        : defaultWorkers(device)),
    batchTokens: settings.batchTokens ?? SUMMARIZER_TOKENS[device],
    tokensOf,
  });
  const info = await pool.start();
  const summarize: SummarizerPool['summarize'] = (post, options) =>
    // The pool's own model shares its batches, whether or not a post names it.
    pool.run(post, options?.model?.version === info.version ? { replay: options.replay } : options);
  return Object.assign(pool, { device, model: info, summarize });
}

/**
 * BERT is large, so by default it gets one worker with several threads. The small selector takes about half of a
 * post's time, and gets half of the workers. Without either, there is too little to do for a worker.
 */
export async function openSelectorPool(
  settings: Omit<SelectorSettings, 'threads'> & PoolSettings,
): Promise<SelectorPool> {
  const { model, engine, device, bert } = settings;
  const { defaultSelector, proposers } = await describeModel(model);
  const selector = settings.selector ?? defaultSelector;
  const workers = settings.workers ?? (selector === 'bert' ? 1 : Math.ceil(defaultWorkers(device) / 2));
  const threads =
    settings.threads ?? (selector === 'bert' ? Math.max(1, Math.floor(usableCores() / workers)) : 1);
  const selectorSettings = { model, engine, device, selector, bert, threads };
  if (selector !== 'bert' && !proposers) return openInProcess(selectorSettings);
  const pool = new Pool<WithText<PreparedPost>, SelectedPost, null>({
    ...settings,
    predictorModule: join(import.meta.dirname, 'selector-predictor.js'),
    settings: selectorSettings,
    workers,
    batchTokens: settings.batchTokens ?? SELECTOR_TOKENS[device],
    // A selector reads characters, not the lattice's words.
    tokensOf: ({ method, offsets }) => (method === 'lccn' ? offsets.length : 1),
  });
  await pool.start({ firstAlone: selector === 'bert' });
  const select: SelectorPool['select'] = (post, options) => pool.run(post, { replay: options?.replay });
  return Object.assign(pool, { device, selector, select });
}

async function openInProcess(settings: SelectorSettings & { selector: SelectorName }): Promise<SelectorPool> {
  const selector = await openSelector(settings);
  return {
    selector: settings.selector,
    device: 'cpu',
    capacity: 256,
    failure: undefined,
    pids: [],
    room: () => Promise.resolve(),
    close: () => Promise.resolve(),
    async select(post) {
      try {
        return (await selector.select([post]))[0];
      } catch (cause) {
        throw new PostInferenceError((cause as Error).message, { cause });
      }
    },
  };
}
