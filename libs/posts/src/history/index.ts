export * from './history.js';
export { areUnlike } from './likeness.js';
export type * from './types.js';
