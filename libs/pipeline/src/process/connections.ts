import { setTimeout } from 'node:timers/promises';
import type { Logger } from 'pino';
import { type Bus, BusUnavailableError, EmbeddedBus, EmbeddedLogSchema, KafkaBus } from '#bus';
import { INPUT_TOPICS, LANES, STAGES, TOPICS } from '#contracts';
import { messageOf } from '#platform';
import { claimLog, type Database, isUnreachable, openDatabase } from '#store';
import { upkeepOptions } from './kafka-upkeep.js';
import type { ServeSettings } from './settings.js';

const RETRY_PAUSE_MS = 2000;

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
  const migrations = settings.kafkaBrokers ? [] : [EmbeddedLogSchema];
  const open = (): Promise<Database> =>
    openDatabase(settings, {
      migrations,
      warn: (message) => log.warn(message),
      // Kafka forgets a message when its offset is committed.
      syncEveryCommit: Boolean(settings.kafkaBrokers),
    });
  return settings.databaseUrl ? waitFor('PostgreSQL (DATABASE_URL)', log, open) : open();
}

export async function connectBus(settings: ServeSettings, database: Database, log: Logger): Promise<Bus> {
  if (settings.kafkaBrokers) {
    const bus = new KafkaBus(settings, log, upkeepOptions(database, log));
    await waitFor('Kafka (KAFKA_BROKERS)', log, () => bus.open(TOPICS));
    return bus;
  }
  // The embedded log serves one process. A data folder has its own lock; a PostgreSQL server needs this one.
  if (settings.databaseUrl && !(await claimLog(database.dataSource)))
    throw new Error(
      'another zhaiyao process uses this database without Kafka: to run several, set KAFKA_BROKERS',
    );
  const bus = new EmbeddedBus((sql, parameters) => database.query(sql, parameters), {
    pipelines: LANES.map((lane) => STAGES.map((stage) => INPUT_TOPICS[stage][lane])),
    capacity: settings.maxBacklog,
    logger: log,
  });
  await bus.open(TOPICS);
  return bus;
}
