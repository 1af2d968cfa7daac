import { PipelineBench } from '../../apps/cli/src/bench/pipeline-bench.js';
import { startCluster } from '../cluster/local-cluster.js';
import { Deployment } from '../deployment/deployment.js';

const PIPELINE = ['ingest', 'segmenter', 'selector', 'summarizer'];

export interface Scale {
  posts: number;
  embedded: boolean;
}

/** Measures a new, empty deployment: one process for each stage on a local cluster, or the embedded one. */
export async function withDeployment<Result>(
  embedded: boolean,
  measure: (deployment: Deployment, pipeline: PipelineBench) => Promise<Result>,
): Promise<Result> {
  const cluster = embedded ? undefined : await startCluster();
  const deployment = new Deployment(cluster);
  try {
    await Promise.all(embedded ? [deployment.start()] : PIPELINE.map((name) => deployment.start(name)));
    return await measure(deployment, new PipelineBench(deployment.app('ingest'), Infinity));
  } finally {
    await deployment.stop();
    await cluster?.stop();
  }
}
