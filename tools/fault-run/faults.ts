import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { LocalCluster } from '../cluster/local-cluster.js';
import type { App, Deployment } from '../deployment/deployment.js';
import { inventedPost } from '../deployment/invented-posts.js';
import { postOnce } from '../deployment/send-posts.js';
import { waitUntil } from '../processes.js';
import type { Traffic } from './traffic.js';
import type { Webhook } from './webhook.js';

/** Short, so that Kafka's topics are trimmed all through the run. */
export const RETENTION_SECONDS = 4;

async function killAndRestart(app: App): Promise<void> {
  await app.process.stop('SIGKILL');
  await app.process.start();
}

async function assertNotReady(app: App): Promise<void> {
  assert.equal((await fetch(`${app.url}/readyz`)).status, 503, `${app.name} looks ready during an outage`);
}

async function stopWorkers(app: App): Promise<void> {
  for (const pid of app.process.childPids()) process.kill(pid, 'SIGSTOP');
  const isShown = async (): Promise<boolean> =>
    /^zhaiyao_workers_replaced_total{.*"stopped"} [1-9]/m.test(
      await (await fetch(`${app.url}/metrics`)).text(),
    );
  await waitUntil(`the ${app.name} to replace a stopped worker`, isShown, 120, 1000);
}

/** What goes wrong while posts flow, in order. */
export function faultsOf(
  cluster: LocalCluster,
  deployment: Deployment,
  traffic: Traffic,
  webhook: Webhook,
): Record<string, () => Promise<unknown>> {
  const [ingest, summarizer] = [deployment.app('ingest'), deployment.app('summarizer')];
  const monitor = deployment.app('monitor');
  // The first alert comes when it will, and the other faults need not wait for it.
  let isKilledMidAlert = false;
  const killedMidAlert = webhook.holdNext().then(() => {
    isKilledMidAlert = true;
    return killAndRestart(monitor);
  });
  return {
    'kill -9 the segmenter': () => killAndRestart(deployment.app('segmenter')),
    "kill -9 the selector, and keep it down past Kafka's retention": async () => {
      await deployment.app('selector').process.stop('SIGKILL');
      await sleep(2 * RETENTION_SECONDS * 1000);
      await deployment.app('selector').process.start();
    },
    'kill -9 ingest and the console': () =>
      Promise.all([ingest, deployment.app('console')].map(killAndRestart)),
    "SIGSTOP the summarizer's workers": () => stopWorkers(summarizer),
    'kill -9 an inference worker, and add a summarizer': () => {
      process.kill(summarizer.process.childPids()[0], 'SIGKILL');
      return deployment.start('summarizer');
    },
    'kill -9 a summarizer, and the monitor, which was killed before while it sent an alert': async () => {
      await waitUntil('the first alert', () => isKilledMidAlert);
      await killedMidAlert;
      await Promise.all([summarizer, monitor].map(killAndRestart));
    },
    'kill -9 the broker': async () => {
      await cluster.kafka.broker.stop('SIGKILL');
      const { status, headers } = await postOnce(ingest.url, [inventedPost(0)]);
      assert.deepEqual([status, headers.has('retry-after')], [503, true], 'ingest without a broker');
      await assertNotReady(summarizer);
      await cluster.kafka.broker.start();
    },
    'crash PostgreSQL, and send posts and revisions meanwhile': async () => {
      const [known, deleted, unknown] = ['known', 'deleted', 'unknown'].map((id) => ({
        ...inventedPost(1),
        id,
      }));
      await traffic.sendNew([known, deleted]);
      await traffic.delete([deleted]);
      // SIGQUIT ends all its processes at once, with no checkpoint.
      await cluster.postgres.server.stop('SIGQUIT');
      await assertNotReady(summarizer);
      await traffic.sendNew([unknown]);
      await traffic.revise([known, deleted, unknown]);
      await traffic.revise([known, unknown]);
      await sleep(2000);
      await cluster.postgres.server.start();
    },
    'remove a summarizer with SIGTERM': async () => {
      deployment.apps.splice(deployment.apps.indexOf(summarizer), 1);
      assert.equal(await summarizer.process.stop('SIGTERM'), 0, 'the exit code after SIGTERM');
    },
  };
}
