import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FollowerRepository, openDatabase, StoryRepository, SummaryRepository } from '#store';
import { rounded } from '../../apps/cli/src/bench/measures.js';
import { BatchListeners } from '../../apps/monitor/src/batch.js';
import { MonitorService } from '../../apps/monitor/src/monitor.service.js';
import { inventHistory, type Line } from './history.js';
import { readJsonLines } from './json-lines.js';

const STEP_POSTS = 1000;
const STORED_AT_ONCE = 200;
/** The cost at a size is the mean over this many steps up to it. */
const MEASURED_STEPS = 5;

/** The embedded database is a thread of this process, so its time is counted too. */
async function cpuMilliseconds(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** The monitor's CPU time for a post, and that of ranking all stories, as an embedded database grows to each size. */
export async function measureCost(
  file: string,
  sizes: number[],
): Promise<Record<string, Record<string, number>>> {
  const postOf = inventHistory(readJsonLines<Line>(file));
  const data = mkdtempSync(join(tmpdir(), 'zhaiyao-stories-'));
  const database = await openDatabase({ data });
  const [summaries, stories] = [
    new SummaryRepository(database.dataSource),
    new StoryRepository(database.dataSource),
  ];
  const monitor = new MonitorService(
    new FollowerRepository(database.dataSource),
    stories,
    new BatchListeners(),
  );
  const figures: Record<string, Record<string, number>> = {};
  const steps: number[] = [];
  try {
    for (let stored = 0; stored < Math.max(...sizes);) {
      do await summaries.store(Array.from({ length: STORED_AT_ONCE }, () => postOf(stored++)));
      while (stored % STEP_POSTS > 0);
      steps.push(
        await cpuMilliseconds(async () => {
          while (await monitor.step());
        }),
      );
      console.error(`${stored} posts: ${rounded(steps.at(-1)! / STEP_POSTS)} ms each`);
      if (!sizes.includes(stored)) continue;
      const measured = steps.slice(-MEASURED_STEPS);
      figures[stored] = {
        ms_per_post: rounded(measured.reduce((sum, step) => sum + step) / measured.length / STEP_POSTS),
        ms_to_rank: rounded(await cpuMilliseconds(() => stories.ranked({ limit: 20 }))),
      };
    }
    return figures;
  } finally {
    await database.close();
    rmSync(data, { recursive: true });
  }
}
