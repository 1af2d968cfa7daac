export * from './bus.js';
export * from './bus-server.js';
export * from './embedded/embedded-bus.js';
export * from './embedded/log-migration.js';
export * from './kafka/kafka-bus.js';
export * from './kafka/kafka-settings.js';
export * from './embedded/log-schema.js';
export type { UpkeepOptions } from './kafka/upkeep.js';
