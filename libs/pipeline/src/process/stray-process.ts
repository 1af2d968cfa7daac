import type { Logger } from 'pino';
import { STAGES } from '#contracts';
import { type Database, LedgerRepository } from '#store';
import type { App } from './app.js';
import type { ServeSettings } from './settings.js';

const CHECK_PAUSE_MS = 3000;
const REFUSAL =
  'this database belongs to a cluster on Kafka, whose stages would never read what this process takes: ' +
  'set KAFKA_BROKERS as in its other processes';

/**
 * Refuses a process without Kafka that could not finish a post alone on a cluster's database. If the cluster
 * starts later, this calls `fail`, and the cluster passes on what the process had accepted.
 */
export async function watchForCluster(
  { kafkaBrokers, databaseUrl }: ServeSettings,
  apps: App[],
  { dataSource }: Database,
  log: Logger,
  fail: (error: Error) => void,
): Promise<void> {
  if (kafkaBrokers) return;
  const ledger = new LedgerRepository(dataSource);
  const mayStray = databaseUrl && !STAGES.every((stage) => apps.some(({ name }) => name === stage));
  if (await ledger.hasKnownKafka()) {
    if (mayStray) throw new Error(REFUSAL);
    log.warn('this database has been used with Kafka: posts that wait there stay until KAFKA_BROKERS is set');
  }
  if (!mayStray) return;
  const check = async (): Promise<void> => {
    if (await ledger.hasKnownKafka().catch(() => false)) fail(new Error(REFUSAL));
    else setTimeout(() => void check(), CHECK_PAUSE_MS);
  };
  void check();
}
