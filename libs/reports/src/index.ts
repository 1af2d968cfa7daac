export { fullWidth } from './escapes.js';
export * from './html.js';
export * from './markdown.js';
export * from './plain-text.js';
export * from './report.js';
export * from './rss.js';
