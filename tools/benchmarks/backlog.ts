import { readFileSync } from 'node:fs';
import { type Deployment, workersOf } from '../deployment/deployment.js';
import { inventedPosts } from '../deployment/invented-posts.js';
import { sendPosts } from '../deployment/send-posts.js';
import { runTool } from '../processes.js';
import { benchmarkOptions, report, withDeployment } from './with-deployment.js';

interface Drain {
  backlog: number;
  posts_per_second: number;
  /** Each app with its workers. */
  peak_mb: Record<string, number>;
  total_mb: number;
}

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

/** Linux's high-water mark of resident memory, which no sampling can miss. */
const peakMegabytes = (pid: number): number =>
  Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;

async function drain(deployment: Deployment, backlog: number): Promise<Drain> {
  console.error(`Draining a backlog of ${backlog} posts...`);
  // Stopped workers let the whole backlog build up, while the apps go on fetching what they will.
  const workers = workersOf(deployment.app('summarizer'));
  workers.forEach((pid) => process.kill(pid, 'SIGSTOP'));
  await sendPosts(deployment.app('ingest').url, inventedPosts(0, backlog)).finally(() =>
    workers.forEach((pid) => process.kill(pid, 'SIGCONT')),
  );
  const start = performance.now();
  await deployment.waitForStored(backlog);
  const peaks = deployment.apps.map(
    (app) => [app.name, sum([app.process.pid!, ...workersOf(app)].map(peakMegabytes))] as const,
  );
  return {
    backlog,
    posts_per_second: (1000 * backlog) / (performance.now() - start),
    peak_mb: Object.fromEntries(peaks),
    total_mb: sum(peaks.map(([, megabytes]) => megabytes)),
  };
}

// The apps' peak memory while they drain a backlog, over that for a tenth of it.
await runTool(async () => {
  const { posts, embedded } = benchmarkOptions(50_000);
  const small = await withDeployment(embedded, (deployment) => drain(deployment, Math.round(posts / 10)));
  const large = await withDeployment(embedded, (deployment) => drain(deployment, posts));
  report({ small, large }, large.total_mb / small.total_mb, 1.2);
});
