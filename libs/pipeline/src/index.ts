export * from './consumer-options.js';
export * from './operations/replay-signal.js';
export * from './operations/status.service.js';
export * from './operations/watches/brief.service.js';
export * from './pool-registry.js';
export * from './post-intake.js';
export * from './posts-topic.js';
export * from './stage-runner.js';
