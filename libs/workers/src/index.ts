export * from './errors.js';
export * from './pool.js';
export * from './types.js';
