export * from './http.js';
export * from './tokens.js';
