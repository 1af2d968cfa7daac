export * from './errors.js';
export * from './pools.js';
export type { BatchReport, ModelReference, PoolSettings, RunOptions } from './types.js';
