export { Guards } from './guards.js';
export * from './line.js';
export { allowsTitle, frameOfWhole } from './titles.js';
