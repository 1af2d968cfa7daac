import { parseArgs } from 'node:util';
import { z } from 'zod';
import { startCluster } from '../cluster/local-cluster.js';
import { Deployment } from '../deployment/deployment.js';

const PIPELINE = ['ingest', 'segmenter', 'selector', 'summarizer'];

export function benchmarkOptions(defaultPosts: number): { posts: number; embedded: boolean } {
  const { values } = parseArgs({
    options: {
      posts: { type: 'string', default: String(defaultPosts) },
      embedded: { type: 'boolean', default: false },
    },
  });
  return { posts: z.coerce.number().int().min(100).parse(values.posts), embedded: values.embedded };
}

/** Measures a new, empty deployment: one process for each stage on a local cluster, or the embedded one. */
export async function withDeployment<Result>(
  embedded: boolean,
  measure: (deployment: Deployment) => Promise<Result>,
): Promise<Result> {
  const cluster = embedded ? undefined : await startCluster();
  const deployment = new Deployment(cluster);
  try {
    await Promise.all(embedded ? [deployment.start()] : PIPELINE.map((name) => deployment.start(name)));
    return await measure(deployment);
  } finally {
    await deployment.stop();
    await cluster?.stop();
  }
}

/** Prints the figures, and fails the command when their ratio misses the target. */
export function report(figures: Record<string, unknown>, ratio: number, target: number): void {
  const rounded = (_: string, value: unknown): unknown =>
    typeof value === 'number' ? Number(value.toFixed(2)) : value;
  console.log(JSON.stringify({ ...figures, ratio, target }, rounded, 2));
  if (!(ratio <= target)) process.exitCode = 1;
}
