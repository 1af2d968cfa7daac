export * from './application.js';
export * from './operations/replay-signal.js';
export * from './operations/status.service.js';
export * from './pool-registry.js';
export * from './pipeline.module.js';
export * from './stage-runner.js';
export * from './consumer-options.js';
