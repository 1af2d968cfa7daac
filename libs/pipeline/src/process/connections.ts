import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';
import type { DataSource } from 'typeorm';
import { type Bus, BusUnavailableError, EmbeddedBus, EmbeddedLog1700000000000, KafkaBus } from '#bus';
import { INPUT_TOPICS, LANES, STAGES, TOPICS } from '#contracts';
import { messageOf } from '#platform';
import { type Database, isUnreachable, openDatabase } from '#store';
import type { ServeSettings } from './settings.js';

const RETRY_PAUSE_MS = 2000;
const LOG_LOCK = 0x7a6c6f67;

/** The processes of a cluster start in any order. A wrong password or certificate is not waited out. */
async function waitFor<Result>(name: string, log: Logger, attempt: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await attempt();
    } catch (cause) {
      if (!(cause instanceof BusUnavailableError || isUnreachable(cause))) {
        throw new Error(`cannot use ${name}: ${messageOf(cause)}`, { cause });
      }
      log.warn({ reason: messageOf(cause) }, `waiting for ${name}`);
      await setTimeout(RETRY_PAUSE_MS);
    }
  }
}

export function connectDatabase(settings: ServeSettings, log: Logger): Promise<Database> {
  const migrations = settings.kafkaBrokers ? [] : [EmbeddedLog1700000000000];
  const open = (): Promise<Database> =>
    openDatabase(settings, { migrations, warn: (message) => log.warn(message) });
  return settings.databaseUrl ? waitFor('PostgreSQL (DATABASE_URL)', log, open) : open();
}

/** The embedded log serves one process. A data folder has its own lock; a PostgreSQL server needs this one. */
async function claimLog(dataSource: DataSource): Promise<void> {
  const heldUntilClose = dataSource.createQueryRunner();
  const [{ claimed }] = (await heldUntilClose.query('select pg_try_advisory_lock($1) as claimed', [
    LOG_LOCK,
  ])) as [{ claimed: boolean }];
  if (!claimed)
    throw new Error(
      'another zhaiyao process uses this database without Kafka: to run several, set KAFKA_BROKERS',
    );
}

export async function connectBus(settings: ServeSettings, dataSource: DataSource, log: Logger): Promise<Bus> {
  if (settings.kafkaBrokers) {
    const bus = new KafkaBus(settings, log);
    await waitFor('Kafka (KAFKA_BROKERS)', log, () => bus.open(TOPICS));
    return bus;
  }
  if (settings.databaseUrl) await claimLog(dataSource);
  const bus = new EmbeddedBus((sql, parameters) => dataSource.query(sql, parameters), {
    pipelines: LANES.map((lane) => STAGES.map((stage) => INPUT_TOPICS[stage][lane])),
    capacity: settings.maxBacklog,
    logger: log,
  });
  await bus.open(TOPICS);
  return bus;
}
