export * from './conditions.js';
export type * from './filter.js';
export * from './parameters.js';
export * from './parse-query.js';
export * from './query.js';
export * from './query-conditions.js';
export * from './search.repository.js';
