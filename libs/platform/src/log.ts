import type { LoggerService } from '@nestjs/common';
import { destination, type Logger, pino, stdTimeFunctions } from 'pino';

/** One JSON object a line, on stderr. */
export function createLog(level: string, apps: readonly string[]): Logger {
  return pino(
    {
      level,
      base: { pid: process.pid, apps: apps.join() },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // A failed query carries its parameters: whole batches of posts.
      redact: { paths: ['err.parameters', 'err.driverError'], remove: true },
    },
    // A log on a full disk must not end the process. Its lines are written once there is room.
    destination({ dest: 2, sync: true }).on('error', () => undefined),
  );
}

/** Nest's own notes on routes and modules are of use only when debugging. */
export function nestLogger(log: Logger): LoggerService {
  const at = (level: 'debug' | 'warn' | 'error') => (message: unknown) => log[level](message);
  return { log: at('debug'), warn: at('warn'), error: at('error') };
}

/** A refused connection to a name with several addresses is an AggregateError, which has no message. */
export function messageOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message || code || String(error);
}
