export * from './config.js';
export * from './marginal-likelihood.js';
export * from './model-folder.js';
export { teacherForcedGraph, teacherForcedPass } from './network/graphs.js';
export * from './pair-batch.js';
export * from './vocabulary.js';
export * from './search/proposal-searcher.js';
export * from './search/searcher.js';
export { averageLogProbability, type Hypothesis, type PathStep } from './search/hypothesis.js';
