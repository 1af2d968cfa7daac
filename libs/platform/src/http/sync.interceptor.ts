import {
  type CallHandler,
  type ExecutionContext,
  type NestInterceptor,
  ServiceUnavailableException,
} from '@nestjs/common';
import type { Request } from 'express';
import { concatMap, type Observable } from 'rxjs';
import type { Database } from '#store';

/** Answers a request that may have changed something only once the change is on the disk. */
export class SyncInterceptor implements NestInterceptor {
  constructor(private readonly database: Pick<Database, 'sync'>) {}

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const { method } = context.switchToHttp().getRequest<Request>();
    if (method === 'GET' || method === 'HEAD') return next.handle();
    return next.handle().pipe(
      concatMap(async (answer: unknown) => {
        await this.database.sync().catch((error: Error) => {
          throw new ServiceUnavailableException(error.message);
        });
        return answer;
      }),
    );
  }
}
