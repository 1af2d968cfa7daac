import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { type LocalCluster, startCluster } from '../cluster/local-cluster.js';
import { Deployment } from '../deployment/deployment.js';
import { inventedPosts, type TestPost } from '../deployment/invented-posts.js';
import { sendPosts } from '../deployment/send-posts.js';
import { produceBrokenMessages } from './broken-messages.js';
import { findViolations, type Ledger, readOutcome } from './checker.js';
import { faultsOf } from './faults.js';

const APPS = ['ingest', 'segmenter', 'selector', 'summarizer', 'console'];
const TRICKLE_REQUESTS = 10;

export interface FaultReport {
  posts: number;
  deadLetters: number;
  violations: string[];
  /** What the checker finds once a row has been deleted, which shows that it can fail. */
  violationsWithoutOneRow: string[];
}

/** Half at once, so that each stage has work in hand when the fault comes, and the rest while it lasts. */
async function sendThrough(fault: () => Promise<unknown>, url: string, posts: TestPost[]): Promise<void> {
  const trickle = async (rest: TestPost[]): Promise<void> => {
    const size = Math.ceil(rest.length / TRICKLE_REQUESTS);
    while (rest.length > 0) await sendPosts(url, rest.splice(0, size)).then(() => sleep(250));
  };
  await sendPosts(url, posts.slice(0, posts.length / 2));
  await Promise.all([trickle(posts.slice(posts.length / 2)), fault()]);
}

async function deleteOneRow(databaseUrl: string): Promise<void> {
  const pool = new pg.Pool({ connectionString: databaseUrl });
  await pool
    .query("delete from zhaiyao_private.summaries where post_id = 'post-0'")
    .finally(() => pool.end());
}

async function runOn(
  cluster: LocalCluster,
  deployment: Deployment,
  count: number,
  log: (line: string) => void,
): Promise<FaultReport> {
  // Together, so that they race to create the topics and to migrate.
  await Promise.all(APPS.map((name) => deployment.start(name)));
  const faults = Object.entries(faultsOf(cluster, deployment));
  const unsent = inventedPosts(0, count);
  const ledger: Ledger = { posts: new Map(unsent.map(({ id, text }) => [id, text])), unstorable: [] };
  const share = Math.ceil(count / faults.length);
  for (const [round, [name, fault]] of faults.entries()) {
    log(`${name}, with ${(await deployment.status()).stored} of ${count} posts stored`);
    await produceBrokenMessages(cluster.kafka.brokers, round, ledger);
    await sendThrough(fault, deployment.app('ingest').url, unsent.splice(0, share));
    // The pipeline moves again before the next fault, but has not drained.
    await deployment.waitForStored(count - unsent.length - Math.ceil(share / 3), 600);
  }
  await deployment.waitUntilSettled();

  const outcome = await readOutcome(cluster.postgres.url);
  await deleteOneRow(cluster.postgres.url);
  return {
    posts: outcome.rows.length,
    deadLetters: outcome.deadLetters.length,
    violations: findViolations(ledger, outcome),
    violationsWithoutOneRow: findViolations(ledger, await readOutcome(cluster.postgres.url)),
  };
}

/** Sends posts through a cluster of its own while every part of it fails in turn. */
export async function faultRun(
  count: number,
  log: (line: string) => void,
  variables = {},
): Promise<FaultReport> {
  const cluster = await startCluster();
  const deployment = new Deployment(cluster, { KAFKA_SESSION_TIMEOUT: '5', ...variables });
  let report: FaultReport | undefined;
  try {
    return (report = await runOn(cluster, deployment, count, log));
  } finally {
    await deployment.stop({ keepLogs: report?.violations.length !== 0 });
    await cluster.stop();
  }
}
