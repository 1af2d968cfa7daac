import type { INestApplication } from '@nestjs/common';
import { BodyInterceptor } from './body.interceptor.js';
import { KnownParametersGuard } from './known-parameters.guard.js';

/** What holds for every route. The app must be created with `bodyParser: false`. */
export function checkRequests(app: INestApplication): void {
  app.useGlobalGuards(new KnownParametersGuard());
  app.useGlobalInterceptors(new BodyInterceptor());
}
