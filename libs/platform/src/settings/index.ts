export * from './define-command.js';
export * from './process-settings.js';
export * from './run-program.js';
