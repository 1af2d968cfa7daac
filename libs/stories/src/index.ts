export * from './frequencies.js';
export * from './grouping.js';
export * from './hash.js';
export * from './new-post.js';
export * from './story-index.js';
export * from './timeline.js';
export * from './vector.js';
