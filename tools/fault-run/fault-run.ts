import pg from 'pg';
import { type LocalCluster, startCluster } from '../cluster/local-cluster.js';
import { Deployment } from '../deployment/deployment.js';
import { inventedPosts } from '../deployment/invented-posts.js';
import { waitUntil } from '../processes.js';
import { produceBrokenMessages } from './broken-messages.js';
import { findViolations } from './checker.js';
import { faultsOf, RETENTION_SECONDS } from './faults.js';
import { readTopic, readViews } from './outcome.js';
import { Traffic } from './traffic.js';
import { addWatch, CHANNEL, watchedPost } from './watch.js';
import { Webhook } from './webhook.js';

const APPS = ['ingest', 'segmenter', 'selector', 'summarizer', 'monitor', 'console'];

/** An alert gathers for up to 30 s, and one that failed is tried within a minute. */
const ALERT_SECONDS = 100;

export interface FaultReport {
  posts: number;
  revisions: number;
  deletions: number;
  deadLetters: number;
  alerts: number;
  violations: string[];
  /** What the checker finds once a row has been deleted, which shows that it can fail. */
  violationsWithoutOneRow: string[];
}

async function deleteOneRow(databaseUrl: string): Promise<void> {
  const pool = new pg.Pool({ connectionString: databaseUrl });
  await pool
    .query("delete from zhaiyao_private.summaries where post_id = 'post-0'")
    .finally(() => pool.end());
}

/** None of the faults is a loss or a restore, and `status` must not say so. */
async function falseAlarmsOf(deployment: Deployment): Promise<string[]> {
  const { lost, faults } = await deployment.status();
  return [
    ...(lost > 0 ? [`status counts ${lost} as lost`] : []),
    ...(faults.restore ? [faults.restore] : []),
  ];
}

async function runOn(
  cluster: LocalCluster,
  deployment: Deployment,
  webhook: Webhook,
  count: number,
  log: (line: string) => void,
): Promise<FaultReport> {
  // Together, so that they race to create the topics and to migrate.
  await Promise.all(APPS.map((name) => deployment.start(name)));
  await addWatch(deployment.app('ingest').url);
  const traffic = new Traffic(deployment.app('ingest').url);
  const { ledger } = traffic;
  const faults = Object.entries(faultsOf(cluster, deployment, traffic, webhook));
  const unsent = inventedPosts(0, count);
  const share = Math.ceil(count / faults.length);
  for (const [round, [name, fault]] of faults.entries()) {
    log(`${name}, with ${(await deployment.status()).stored} of ${count} posts stored`);
    await produceBrokenMessages(cluster.kafka.brokers, round, ledger);
    await traffic.sendWatched(watchedPost(round));
    await traffic.sendThrough(fault, unsent.splice(0, share));
    // The pipeline moves again before the next fault, but has not drained.
    await deployment.waitForStored(ledger.posts.size - Math.ceil(share / 3), 600);
  }
  await deployment.waitUntilSettled();
  await waitUntil('the summaries topic and the monitor', async () => {
    const status = await deployment.status();
    return status.summaries_lag === 0 && status.monitor_lag === 0;
  });
  const alerted = (): Set<string> =>
    new Set(webhook.received.flatMap(({ items }) => items.map(({ post_id }) => post_id)));
  // The checker names any that does not come.
  await waitUntil('the alerts', () => alerted().size >= ledger.watched.length, ALERT_SECONDS).catch(
    () => undefined,
  );

  const falseAlarms = await falseAlarmsOf(deployment);
  const [views, topic] = await Promise.all([
    readViews(cluster.postgres.url),
    readTopic(cluster.kafka.brokers),
  ]);
  const outside = { topic, alerts: webhook.received };
  await deleteOneRow(cluster.postgres.url);
  return {
    posts: views.rows.length,
    revisions: views.revisions.length,
    deletions: views.deletions.length,
    deadLetters: views.deadLetters.length,
    alerts: alerted().size,
    violations: [...findViolations(ledger, { ...views, ...outside }), ...falseAlarms],
    violationsWithoutOneRow: findViolations(ledger, {
      ...(await readViews(cluster.postgres.url)),
      ...outside,
    }),
  };
}

/** Sends posts through a cluster of its own while every part of it fails in turn. */
export async function faultRun(
  count: number,
  log: (line: string) => void,
  variables = {},
): Promise<FaultReport> {
  const cluster = await startCluster();
  const webhook = new Webhook();
  const deployment = new Deployment(cluster, {
    ZHAIYAO_CHANNEL: `${CHANNEL}=webhook:${await webhook.listen()}`,
    KAFKA_SESSION_TIMEOUT: '5',
    KAFKA_RETENTION_HOURS: String(RETENTION_SECONDS / 3600),
    ...variables,
  });
  let report: FaultReport | undefined;
  try {
    return (report = await runOn(cluster, deployment, webhook, count, log));
  } finally {
    await deployment.stop({ keepLogs: report?.violations.length !== 0 });
    await cluster.stop();
    webhook.close();
  }
}
