export * from './alert.repository.js';
export * from './channel.repository.js';
export * from './outbox.repository.js';
export * from './schedule.repository.js';
export * from './watch.repository.js';
