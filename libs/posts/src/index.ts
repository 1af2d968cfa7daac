export * from './cleaning/clean-post.js';
export * from './cleaning/reading-window.js';
