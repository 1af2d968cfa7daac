import { appendFileSync, cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeModel } from '#summarize';
import type { Deployment } from '../deployment/deployment.js';
import { inventedPost, inventedPosts } from '../deployment/invented-posts.js';
import { sendPosts } from '../deployment/send-posts.js';
import { runTool, waitUntil } from '../processes.js';
import { benchmarkOptions, report, withDeployment } from './with-deployment.js';

const SHARE_OF_CAPACITY = 1 / 5;
const WARM_UP_MS = 5000;
const BASELINE_MS = 30_000;

interface Latency {
  posts: number;
  p50_ms: number;
  p95_ms: number;
}

/** Sends single live posts as a Poisson process, and times each from its request to its row. */
class LiveTraffic {
  constructor(
    private readonly deployment: Deployment,
    private readonly perSecond: number,
    private sent: number,
  ) {}

  async measureDuring(period: Promise<unknown>): Promise<Latency> {
    let over = false;
    const ended = period.finally(() => (over = true));
    const sentAt = new Map<string, number>();
    const requests: Promise<void>[] = [];
    for (let due = Date.now(); !over; due -= (1000 * Math.log(1 - Math.random())) / this.perSecond) {
      await sleep(Math.max(0, due - Date.now()));
      const post = inventedPost(this.sent++);
      sentAt.set(post.id, Date.now());
      requests.push(sendPosts(this.deployment.app('ingest').url, [post]));
    }
    await Promise.all([ended, ...requests]);
    await this.deployment.waitForStored(this.sent);
    const latencies = this.deployment
      .sql<{ post_id: string; at: number }>(
        'select post_id, (1000 * extract(epoch from summarized_at))::float8 as at from summaries',
      )
      .flatMap(({ post_id: id, at }) => (sentAt.has(id) ? [at - sentAt.get(id)!] : []))
      .sort((a, b) => a - b);
    const percentile = (share: number): number => latencies[Math.floor(share * latencies.length)];
    return { posts: latencies.length, p50_ms: percentile(0.5), p95_ms: percentile(0.95) };
  }
}

/** The same weights under another version, so that the replay runs the model on every post. */
async function copyModel(deployment: Deployment): Promise<string> {
  const folder = join(deployment.folder, 'other-model');
  cpSync((await describeModel(process.env.ZHAIYAO_MODEL)).folder, folder, { recursive: true });
  appendFileSync(join(folder, 'config.json'), '\n');
  return folder;
}

async function measure(deployment: Deployment, posts: number): Promise<void> {
  console.error(`Storing ${posts} posts, which gives the capacity...`);
  const history = inventedPosts(0, posts).map((post) => ({ ...post, text: `#往事#${post.text}` }));
  const start = performance.now();
  await sendPosts(deployment.app('ingest').url, history);
  await deployment.waitForStored(posts);
  const capacity = (1000 * posts) / (performance.now() - start);

  console.error('Timing live posts alone...');
  const live = new LiveTraffic(deployment, capacity * SHARE_OF_CAPACITY, posts);
  await live.measureDuring(sleep(WARM_UP_MS));
  const alone = await live.measureDuring(sleep(BASELINE_MS));

  console.error('Timing live posts during the replay...');
  deployment.command('replay', '--hashtag', '往事', '--model', await copyModel(deployment));
  const replayStart = performance.now();
  const isReplayed = async (): Promise<boolean> =>
    (await deployment.status()).replays.every(({ state }) => state !== 'running');
  const duringReplay = await live.measureDuring(waitUntil('the replay', isReplayed, 3600, 2000));
  const replayRate = (1000 * posts) / (performance.now() - replayStart);
  const [{ replayed }] = deployment.sql<{ replayed: number }>(
    'select (count(*) - count(distinct post_id))::int as replayed from summary_versions',
  );
  if (replayed !== posts) throw new Error(`the replay added ${replayed} rows, not ${posts}`);

  const figures = {
    capacity_per_second: capacity,
    replayed_per_second: replayRate,
    alone,
    during_replay: duringReplay,
  };
  report(figures, duringReplay.p95_ms / alone.p95_ms, 3);
}

// Live p95 latency at a fifth of capacity during a replay, over that without one.
await runTool(async () => {
  const { posts, embedded } = benchmarkOptions(10_000);
  await withDeployment(embedded, (deployment) => measure(deployment, posts));
});
