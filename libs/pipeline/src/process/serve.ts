import { once } from 'node:events';
import type { Logger } from 'pino';
import { startApplication } from '#pipeline';
import { createLog, HttpServer, isLoopback, within } from '#platform';
import { modulesOf } from './apps.js';
import { type AppName, APPS, type ServeSettings } from './settings.js';
import { connectBus, connectDatabase } from './connections.js';

const STOP_PATIENCE_MS = 25_000;

type Closer = () => Promise<void>;

/** The faults that lie between settings, where each alone is valid. */
function conflictsOf({ host, token, kafkaBrokers, databaseUrl }: ServeSettings, names: string[]): string[] {
  const unknown = names.filter((name) => !APPS.includes(name as AppName));
  const someApps = names.length > 0 && !APPS.every((app) => names.includes(app));
  return [
    ...unknown.map((name) => `${name} is not an app: expected ${APPS.join(', ')}`),
    !isLoopback(host) &&
      !token &&
      `--host ${host} can be reached from other machines, and needs --token (ZHAIYAO_TOKEN)`,
    someApps &&
      kafkaBrokers &&
      !databaseUrl &&
      'apps that run apart need one database: set --database-url (DATABASE_URL)',
  ].filter((conflict) => typeof conflict === 'string' && conflict !== '') as string[];
}

async function start(
  settings: ServeSettings,
  apps: AppName[],
  log: Logger,
  closers: Closer[],
): Promise<string> {
  const server = new HttpServer(settings);
  const url = await server.listen();
  const [database, modules] = await Promise.all([
    connectDatabase(settings, log).then((opened) => {
      closers.push(() => opened.close());
      return opened;
    }),
    Promise.all(apps.map((app) => modulesOf(app, settings))),
  ]);
  const bus = await connectBus(settings, database.dataSource, log);
  closers.push(() => bus.close());
  closers.push(await startApplication(modules.flat(), { bus, dataSource: database.dataSource, log }, server));
  return url;
}

async function closeAll(closers: Closer[]): Promise<void> {
  for (const close of closers.toReversed()) await close();
}

/** Runs the named apps, or all, until SIGINT or SIGTERM. */
export async function serve(settings: ServeSettings, names: string[]): Promise<void> {
  const conflicts = conflictsOf(settings, names);
  if (conflicts.length > 0) throw new Error(['bad settings:', ...conflicts].join('\n  '));
  const apps = APPS.filter((app) => names.length === 0 || names.includes(app));
  const log = createLog(settings.logLevel, apps);
  if (apps.length < APPS.length && !settings.kafkaBrokers) {
    log.warn(
      'without KAFKA_BROKERS no other process can run the remaining apps, so posts will wait for them',
    );
  }

  // A terminal and npm may each pass on the same Ctrl-C, so a second signal must not cut the stop short.
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
  const stopRequested = once(stop.signal, 'abort').then(() => undefined);
  const closers: Closer[] = [];
  try {
    const url = await Promise.race([start(settings, apps, log, closers), stopRequested]);
    if (url) {
      log.info({ url }, 'ready');
      console.log(`zhaiyao listening on ${url}`);
      await stopRequested;
      log.info('finishing the posts in hand');
    }
  } finally {
    await within(STOP_PATIENCE_MS, closeAll(closers)).catch((err: unknown) => {
      log.error({ err }, 'stopped before finishing; the posts in hand will be delivered again');
      process.exitCode = 1;
    });
  }
  // A start that was interrupted may still be waiting for Kafka or PostgreSQL.
  process.exit();
}
