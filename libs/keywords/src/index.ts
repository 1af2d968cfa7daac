export * from './bert/bert-folder.js';
export * from './keywords.js';
