export { isStub } from './fallback.js';
export { Guards } from './guards.js';
export * from './line.js';
export type { Risks } from './risks.js';
export { allowsTitle, frameOfWhole } from './titles.js';
export * from './denies.js';
