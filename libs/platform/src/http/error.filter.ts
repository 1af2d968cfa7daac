import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { Request, Response } from 'express';
import type { Logger } from 'pino';
import { BusUnavailableError } from '#bus';
import { isUnreachable, QueryError } from '#store';
import { messageOf } from '../log.js';
import type { Refusal } from './access.js';
import { refuse } from './http-server.js';

const TRY_AGAIN = { status: 503, headers: { 'retry-after': '2' } };

function refusalFor(error: unknown): Refusal | undefined {
  const message = messageOf(error);
  if (error instanceof HttpException) return { status: error.getStatus(), message };
  if (error instanceof QueryError) return { status: 400, message, ...error.fault };
  if (error instanceof BusUnavailableError) return { ...TRY_AGAIN, message };
  if (isUnreachable(error)) return { ...TRY_AGAIN, message: `the database cannot be reached: ${message}` };
  // Express puts a status on the errors that are the caller's.
  const { status = 500 } = error as { status?: number };
  return status < 500 ? { status, message } : undefined;
}

/** Every failure is `{statusCode, message}`, and one that will pass says when to try again. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(private readonly log: Logger) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const response = host.switchToHttp().getResponse<Response>();
    const refusal = refusalFor(error);
    if (!refusal)
      this.log.error(
        { err: error, path: host.switchToHttp().getRequest<Request>().path },
        'a request failed',
      );
    if (response.headersSent) response.destroy();
    else refuse(response, refusal ?? { status: 500, message: "the request failed: see the server's log" });
  }
}
