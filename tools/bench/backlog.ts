import { rounded } from '../../apps/cli/src/bench/measures.js';
import type { PipelineBench } from '../../apps/cli/src/bench/pipeline-bench.js';
import type { Deployment } from '../deployment/deployment.js';
import { inventedPosts } from '../deployment/invented-posts.js';
import type { Daemon } from '../processes.js';
import { cpuMilliseconds, peakMegabytes } from './process-usage.js';
import { type Scale, withDeployment } from './with-deployment.js';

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
  return Object.fromEntries(
    Object.entries(daemons).map(([name, daemon]) => [name, rounded(measure(daemon, name))]),
  );
}

async function drain(deployment: Deployment, pipeline: PipelineBench, backlog: number): Promise<Drain> {
  console.error(`draining a backlog of ${backlog} posts`);
  const { cluster } = deployment;
  const apps = Object.fromEntries(deployment.apps.map((app) => [app.name, app.process]));
  const servers = {
    ...apps,
    ...(cluster && { kafka: cluster.kafka.broker, postgres: cluster.postgres.server }),
  };
  const cpuBefore = forEach(servers, cpuMilliseconds);
  // Ingest is many times faster than the model, so nearly all the posts wait at once.
  const seconds = await pipeline.secondsFor(inventedPosts(0, backlog).map(({ text }) => text));
  const peaks = forEach(apps, peakMegabytes);
  return {
    backlog,
    posts_per_second: rounded(backlog / seconds),
    cpu_ms_per_post: forEach(
      servers,
      (daemon, name) => (cpuMilliseconds(daemon) - cpuBefore[name]) / backlog,
    ),
    peak_mb: peaks,
    total_mb: Object.values(peaks).reduce((sum, megabytes) => sum + megabytes),
  };
}

export async function measureBacklog({
  posts,
  embedded,
}: Scale): Promise<{ small: Drain; large: Drain; ratio: number }> {
  const drainOf = (backlog: number): Promise<Drain> =>
    withDeployment(embedded, (deployment, pipeline) => drain(deployment, pipeline, backlog));
  const [small, large] = [await drainOf(Math.round(posts / 10)), await drainOf(posts)];
  return { small, large, ratio: rounded(large.total_mb / small.total_mb) };
}
