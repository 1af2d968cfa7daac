import { type DynamicModule, Module, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { NestExpressApplication } from '@nestjs/platform-express';
import { DocumentBuilder, SwaggerModule } from '@nestjs/swagger';
import type { Logger } from 'pino';
import { type Bus, BusServer } from '#bus';
import {
  checkRequests,
  ErrorFilter,
  type HttpServer,
  Health,
  nestLogger,
  PlatformModule,
  SyncInterceptor,
} from '#platform';
import type { Database } from '#store';
import { StoreModule } from '#store/module';
import { ConsumerOptions } from '../consumer-options.js';
import { PipelineModule } from '../pipeline.module.js';

/** What is open before any app starts. */
interface Connections {
  bus: Bus;
  database: Database;
  log: Logger;
}

@Module({})
class ProcessModule {}

function serveOpenApi(app: NestExpressApplication): void {
  const description = new DocumentBuilder()
    .setTitle('Zhaiyao')
    .setDescription('Live one-line summaries of Chinese social-media feeds.')
    .setVersion('1')
    .addBearerAuth({ type: 'http', bearerFormat: 'The API token, where the server has one' })
    .addSecurityRequirements('bearer')
    .build();
  SwaggerModule.setup('docs', app, () => SwaggerModule.createDocument(app, description), {
    jsonDocumentUrl: 'docs/openapi.json',
    customSiteTitle: 'Zhaiyao API',
    // Swagger UI would otherwise fetch a badge from an outside validator.
    swaggerOptions: { validatorUrl: null },
  });
}

/** Runs apps behind an HTTP server, and returns the function that finishes what they have in hand. */
export async function startApplication(
  apps: (DynamicModule | Type)[],
  { bus, database, log }: Connections,
  server: HttpServer,
): Promise<() => Promise<void>> {
  const shared = [PlatformModule.register(log), StoreModule.register(database), PipelineModule.register(bus)];
  const app = await NestFactory.create<NestExpressApplication>(
    { module: ProcessModule, imports: [...shared, ...apps] },
    // The caller reports a failure to start, which Nest would also log with its stack.
    { bodyParser: false, abortOnError: false, logger: false },
  );
  app.useLogger(nestLogger(log));
  app.disable('x-powered-by');
  checkRequests(app);
  app.useGlobalInterceptors(new SyncInterceptor(database));
  app.useGlobalFilters(new ErrorFilter(log));
  serveOpenApi(app);

  const consumers = new BusServer(bus, app.get(ConsumerOptions).byTopic);
  app.get(Health).watch('consumers', consumers);
  app.connectMicroservice({ strategy: consumers });
  await app.init();
  await app.startAllMicroservices();
  server.open(app.getHttpAdapter().getInstance());

  return async () => {
    await Promise.all([server.close(), consumers.close()]);
    await app.close();
  };
}
