export * from './pair-files.js';
export * from './train.js';
