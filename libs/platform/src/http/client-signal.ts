import { createParamDecorator, HttpException } from '@nestjs/common';
import type { Response } from 'express';

/** nginx's status for it. As an HttpException, it is not logged as a failure of ours. */
const CLIENT_CLOSED_REQUEST = 499;

/** `@ClientSignal() signal: AbortSignal` aborts when the client stops waiting for its answer. */
export const ClientSignal = createParamDecorator((_: unknown, context): AbortSignal => {
  const response = context.switchToHttp().getResponse<Response>();
  const controller = new AbortController();
  const abort = (): void => controller.abort(new HttpException('the client has gone', CLIENT_CLOSED_REQUEST));
  if (response.destroyed) abort();
  else response.once('close', abort);
  return controller.signal;
});
