/** The pipe on which a worker echoes its parent's pings. */
export const PING_FD = 4;

/** A model other than the pool's own. */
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
  device: string;
  replay: boolean;
  posts: number;
  paddedTokens: number;
  /** How long each post waited for a worker. */
  queueSeconds: number[];
  inferenceSeconds: number;
}

export interface PoolSettings {
  /** Worker processes. On a CPU one for each core, up to 8; on a GPU one. */
  workers?: number;
  /** Threads of each worker. */
  threads?: number;
  /** The most padded lattice tokens in a batch. */
  batchTokens?: number;
  /** The most posts in a batch. */
  batchPosts?: number;
  onBatch?: (report: BatchReport) => void;
  /** Told of the faults that the pool recovers from: a dead worker, a lack of memory. */
  onWarning?: (message: string) => void;
  onWorkerLost?: (fault: WorkerLoss['fault']) => void;
}

/** What a worker process runs. */
export interface Predictor<Input, Output, Info> {
  info: Info;
  run(inputs: Input[]): Promise<Output[]>;
  /** An input as large as any, which `run` takes unless the predictor itself is broken. */
  sample(): Promise<Input>;
}

/** The default export of a predictor's module. Without a model, it opens the one that its settings name. */
export type OpenPredictor<Settings, Input, Output, Info> = (
  settings: Settings,
  model?: ModelReference,
) => Promise<Predictor<Input, Output, Info>>;

export type WorkerRequest =
  | { open: { predictorModule: string; settings: unknown } }
  | { run: { inputs: unknown[]; model?: ModelReference } }
  | { check: { model?: ModelReference } };

/** Why a worker had to be replaced. */
export interface WorkerLoss {
  fault: 'died' | 'stopped' | 'late' | 'broken';
  message: string;
}

/** A `model` cannot be opened, and an `error` is anything else that a predictor throws. */
export type WorkerFault = WorkerLoss | { fault: 'model' | 'memory' | 'error'; message: string };

export type WorkerReply<Value> = { value: Value } | WorkerFault;
