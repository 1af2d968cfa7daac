import type { Deployment } from '../deployment/deployment.js';
import { inventedPosts } from '../deployment/invented-posts.js';
import { sendPosts } from '../deployment/send-posts.js';
import { type Daemon, runTool } from '../processes.js';
import { cpuMilliseconds, peakMegabytes } from './process-usage.js';
import { benchmarkOptions, report, withDeployment } from './with-deployment.js';

interface Drain {
  backlog: number;
  posts_per_second: number;
  cpu_ms_per_post: Record<string, number>;
  /** Each app with its workers. */
  peak_mb: Record<string, number>;
  total_mb: number;
}

function forEach(
  daemons: Record<string, Daemon>,
  measure: (daemon: Daemon, name: string) => number,
): Record<string, number> {
  return Object.fromEntries(Object.entries(daemons).map(([name, daemon]) => [name, measure(daemon, name)]));
}

async function drain(deployment: Deployment, backlog: number): Promise<Drain> {
  console.error(`Draining a backlog of ${backlog} posts...`);
  const { cluster } = deployment;
  const apps = Object.fromEntries(deployment.apps.map((app) => [app.name, app.process]));
  const servers = {
    ...apps,
    ...(cluster && { kafka: cluster.kafka.broker, postgres: cluster.postgres.server }),
  };
  const cpuBefore = forEach(servers, cpuMilliseconds);
  // Stopped workers let the whole backlog build up, while the apps go on fetching what they will.
  const workers = deployment.app('summarizer').process.childPids();
  workers.forEach((pid) => process.kill(pid, 'SIGSTOP'));
  await sendPosts(deployment.app('ingest').url, inventedPosts(0, backlog)).finally(() =>
    workers.forEach((pid) => process.kill(pid, 'SIGCONT')),
  );
  const start = performance.now();
  await deployment.waitForStored(backlog);
  const peaks = forEach(apps, peakMegabytes);
  return {
    backlog,
    posts_per_second: (1000 * backlog) / (performance.now() - start),
    cpu_ms_per_post: forEach(
      servers,
      (daemon, name) => (cpuMilliseconds(daemon) - cpuBefore[name]) / backlog,
    ),
    peak_mb: peaks,
    total_mb: Object.values(peaks).reduce((sum, megabytes) => sum + megabytes),
  };
}

// The apps' peak memory while they drain a backlog, over that for a tenth of it.
await runTool(async () => {
  const { posts, embedded } = benchmarkOptions(50_000);
  const small = await withDeployment(embedded, (deployment) => drain(deployment, Math.round(posts / 10)));
  const large = await withDeployment(embedded, (deployment) => drain(deployment, posts));
  report({ small, large }, large.total_mb / small.total_mb, 1.2);
});
