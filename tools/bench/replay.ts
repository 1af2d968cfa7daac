import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeModel } from '#summarize';
import { rounded, secondsOf, spread } from '../../apps/cli/src/bench/measures.js';
import type { PipelineBench, Sent } from '../../apps/cli/src/bench/pipeline-bench.js';
import type { Deployment } from '../deployment/deployment.js';
import { inventedPost, inventedPosts } from '../deployment/invented-posts.js';
import { waitUntil } from '../processes.js';
import { type Scale, withDeployment } from './with-deployment.js';

const SHARE_OF_CAPACITY = 1 / 5;
const WARM_UP_MS = 5000;
const BASELINE_MS = 30_000;

/** Sends single live posts as a Poisson process, and times each from its request to its row. */
async function latencyDuring(
  period: Promise<unknown>,
  pipeline: PipelineBench,
  perSecond: number,
): Promise<{ posts: number; p50_ms: number; p95_ms: number }> {
  let over = false;
  const ended = period.finally(() => (over = true));
  const requests: Promise<Sent[]>[] = [];
  for (let due = Date.now(); !over; due -= (1000 * Math.log(1 - Math.random())) / perSecond) {
    await sleep(Math.max(0, due - Date.now()));
    requests.push(pipeline.send([inventedPost(requests.length).text]));
  }
  await ended;
  const { p50, p95 } = spread(await pipeline.latenciesOf(requests));
  return { posts: requests.length, p50_ms: p50, p95_ms: p95 };
}

/** The same weights under another version, so that the replay runs the model on every post. */
async function copyModel(deployment: Deployment): Promise<string> {
  const folder = join(deployment.folder, 'other-model');
  cpSync((await describeModel(process.env.ZHAIYAO_MODEL)).folder, folder, { recursive: true });
  appendFileSync(join(folder, 'config.json'), '\n');
  return folder;
}

export function measureReplay({ posts, embedded }: Scale): Promise<{ ratio: number }> {
  return withDeployment(embedded, async (deployment, pipeline) => {
    console.error(`storing ${posts} posts, which gives the capacity`);
    const history = inventedPosts(0, posts).map(({ text }) => `#往事#${text}`);
    const capacity = posts / (await pipeline.secondsFor(history));
    const liveRate = capacity * SHARE_OF_CAPACITY;

    console.error('timing live posts alone');
    await latencyDuring(sleep(WARM_UP_MS), pipeline, liveRate);
    const alone = await latencyDuring(sleep(BASELINE_MS), pipeline, liveRate);

    console.error('timing live posts during the replay');
    deployment.command('replay', '--hashtag', '往事', '--model', await copyModel(deployment));
    const isReplayed = async (): Promise<boolean> =>
      (await deployment.status()).replays.every(({ state }) => state !== 'running');
    const replaySeconds = secondsOf(() => waitUntil('the replay', isReplayed, 3600, 2000));
    const duringReplay = await latencyDuring(replaySeconds, pipeline, liveRate);
    const [{ replayed }] = deployment.sql<{ replayed: number }>(
      'select (count(*) - count(distinct post_id))::int as replayed from summary_versions',
    );
    if (replayed !== posts) throw new Error(`the replay added ${replayed} rows, not ${posts}`);

    return {
      capacity_per_second: rounded(capacity),
      replayed_per_second: rounded(posts / (await replaySeconds)),
      alone,
      during_replay: duringReplay,
      ratio: rounded(duringReplay.p95_ms / alone.p95_ms),
    };
  });
}
