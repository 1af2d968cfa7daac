import type { Device } from '#tensor';

/** A model other than the pool's own, as `describeModel` gives it. */
export interface ModelReference {
  folder: string;
  version: string;
}

export interface RunOptions {
  model?: ModelReference;
  /** A replayed post goes after live ones, and in small batches while live ones are arriving. */
  replay?: boolean;
}

export interface BatchReport {
  device: Device;
  replay: boolean;
  posts: number;
  paddedTokens: number;
  /** How long each post waited for a predictor. */
  queueSeconds: number[];
  inferenceSeconds: number;
}

export interface PoolSettings {
  /** Worker processes. On a CPU one for each core, up to 8; on a GPU one. */
  workers?: number;
  /** Threads of each worker's predictor. */
  threads?: number;
  /** The most padded lattice tokens in a batch. */
  batchTokens?: number;
  /** The most posts in a batch. */
  batchPosts?: number;
  onBatch?: (report: BatchReport) => void;
  /** Told of the faults that the pool recovers from: a dead worker, a lack of memory. */
  onWarning?: (message: string) => void;
}

/** What a worker process runs. */
export interface Predictor<Input, Output, Info> {
  version?: string;
  info: Info;
  run(inputs: Input[]): Promise<Output[]>;
}

/** The default export of a predictor module. Without a folder, it opens the model that its settings name. */
export type OpenPredictor<Settings, Input, Output, Info> = (
  settings: Settings,
  folder?: string,
) => Promise<Predictor<Input, Output, Info>>;

export type WorkerRequest =
  | { open: { predictorModule: string; settings: unknown } }
  | { run: { inputs: unknown[]; model?: ModelReference } };

export type WorkerFault = 'post' | 'memory' | 'model' | 'died';

export type WorkerReply<Value> = { value: Value } | { fault: WorkerFault; message: string };
