export * from './api.js';
export * from './messages.js';
export * from './post.js';
export * from './topics.js';
export * from './stories.js';
export * from './summaries.js';
export * from './dead-letters.js';
export * from './watches.js';
