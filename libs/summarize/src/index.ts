export * from './models.js';
export * from './prepare-post.js';
export * from './selector.js';
export * from './summarizer.js';
export * from './types.js';
export * from './pools/pools.js';
export * from './text-pipeline.js';
