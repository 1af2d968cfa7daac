export * from './cleaning/clean-post.js';
export * from './cleaning/reading-window.js';
export * from './dates.js';
export { parseJson } from './parse-json.js';
export * from './post.js';
