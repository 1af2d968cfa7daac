export * from './pair-files.js';
export * from './train.js';
export * from './evaluation/bootstrap.js';
export * from './evaluation/evaluate.js';
export * from './evaluation/rouge.js';
export * from './evaluation/line-plot.js';
export * from './harvest.js';
export { readCorpusFile } from './corpus.js';
export * from './evaluation/faults.js';
