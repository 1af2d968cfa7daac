export * from './lattice.js';
export * from './relative-position.js';
export * from './segmenters.js';
