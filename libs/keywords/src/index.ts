export * from './bert-selector.js';
export * from './bert/bert-folder.js';
export * from './bert/character-features.js';
export * from './keywords.js';
export * from './selector-head.js';
export * from './tfidf.js';
