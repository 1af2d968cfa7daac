export * from './application.js';
export * from './operations/replay-signal.js';
export * from './operations/status.service.js';
export * from './pool-keeper.js';
export * from './service.module.js';
export * from './stage-runner.js';
export * from './tuning.js';
