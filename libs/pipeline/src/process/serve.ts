import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import type { Logger } from 'pino';
import { createLog, HttpServer, isLoopback, within } from '#platform';
import { type App, APP_NAMES } from './app.js';
import { startApplication } from './application.js';
import { connectBus, connectDatabase } from './connections.js';
import type { ServeSettings } from './settings.js';
import { watchForCluster } from './stray-process.js';

const STOP_PATIENCE_MS = 25_000;

type Closer = () => Promise<void>;

/** The faults that lie between settings, where each alone is valid. */
function conflictsOf(
  { host, token, readToken, kafkaBrokers, databaseUrl }: ServeSettings,
  names: string[],
): string[] {
  const unknown = names.filter((name) => !APP_NAMES.includes(name as App['name']));
  const someApps = !APP_NAMES.every((app) => names.includes(app));
  return [
    ...unknown.map((name) => `${name} is not an app: expected ${APP_NAMES.join(', ')}`),
    !isLoopback(host) &&
      !token &&
      `--host ${host} can be reached from other machines, and needs --token (ZHAIYAO_TOKEN)`,
    readToken &&
      (!token || token === readToken) &&
      '--read-token (ZHAIYAO_READ_TOKEN) needs a different --token (ZHAIYAO_TOKEN), or its holders could write',
    someApps &&
      kafkaBrokers &&
      !databaseUrl &&
      'apps that run apart need one database: set --database-url (DATABASE_URL)',
  ].filter((conflict) => typeof conflict === 'string' && conflict !== '') as string[];
}

async function start(
  settings: ServeSettings,
  apps: App[],
  log: Logger,
  closers: Closer[],
  fail: (error: Error) => void,
): Promise<string> {
  const server = new HttpServer(settings);
  const url = await server.listen();
  const [database, modules] = await Promise.all([
    connectDatabase(settings, log).then((opened) => {
      closers.push(() => opened.close());
      return opened;
    }),
    Promise.all(apps.map((app) => app.load(settings))),
  ]);
  await watchForCluster(settings, apps, database, log, fail);
  const bus = await connectBus(settings, database, log);
  closers.push(() => bus.close());
  closers.push(await startApplication(modules, { bus, database, log }, server));
  return url;
}

async function closeAll(closers: Closer[]): Promise<void> {
  for (const close of closers.toReversed()) await close();
}

export async function serve(known: App[], names: string[], settings: ServeSettings): Promise<void> {
  const conflicts = conflictsOf(settings, names);
  if (conflicts.length > 0) throw new Error(['bad settings:', ...conflicts].join('\n  '));
  // Left alone, V8 lets the heap grow up to fourfold between collections, which gains no speed here.
  setFlagsFromString('--heap-growing-percent=30');
  const apps = known.filter(({ name }) => names.includes(name));
  const log = createLog(
    settings.logLevel,
    apps.map(({ name }) => name),
  );
  if (apps.length < APP_NAMES.length && !settings.kafkaBrokers) {
    log.warn(
      'without KAFKA_BROKERS no other process can run the remaining apps, so posts will wait for them',
    );
  }

  // A terminal and npm may each pass on the same Ctrl-C, so a second signal must not cut the stop short.
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => stop.abort());
  const stopRequested = once(stop.signal, 'abort').then(() => undefined);
  const fail = ({ message }: Error): void => {
    log.error(message);
    process.exitCode = 1;
    stop.abort();
  };
  const closers: Closer[] = [];
  try {
    const url = await Promise.race([start(settings, apps, log, closers, fail), stopRequested]);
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
