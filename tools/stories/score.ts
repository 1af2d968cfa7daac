import { readFileSync } from 'node:fs';
import { Deployment } from '../deployment/deployment.js';
import type { TestPost } from '../deployment/invented-posts.js';
import { sendPosts } from '../deployment/send-posts.js';
import { waitUntil } from '../processes.js';
import { readJsonLines } from './json-lines.js';
import { pairwise } from './pairwise.js';

/** Ids of the feed in the order of sending, and those that tell of one event. Any other post stands alone. */
interface Labels {
  posts: string[];
  stories: { ids: string[] }[];
}

/** Sends the labelled posts to a new embedded server, and scores the stories that it makes. */
export async function scoreStories(
  feedFile: string,
  labelsFile: string,
): Promise<ReturnType<typeof pairwise>> {
  const feed = new Map(readJsonLines<TestPost>(feedFile).map((post) => [post.id, post]));
  const labels = JSON.parse(readFileSync(labelsFile, 'utf8')) as Labels;
  const expected = new Map(labels.stories.flatMap(({ ids }) => ids.map((id) => [id, ids[0]])));
  const deployment = new Deployment(undefined);
  try {
    const { url } = await deployment.start();
    await sendPosts(
      url,
      labels.posts.map((id) => feed.get(id)!),
    );
    await deployment.waitForStored(labels.posts.length);
    await waitUntil('the monitor', async () => (await deployment.status()).monitor_lag === 0);
    const rows = deployment.sql<{ id: string; found: string }>(
      'select post_id as id, story_id::text as found from summaries',
    );
    return pairwise(rows.map(({ id, found }) => ({ found, expected: expected.get(id) ?? id })));
  } finally {
    await deployment.stop();
  }
}
