import type { Receipt } from '#contracts';
import { waitUntil } from '../processes.js';
import type { TestPost } from './invented-posts.js';

const POSTS_PER_REQUEST = 500;

export const postOnce = (url: string, posts: TestPost[]): Promise<Response> =>
  fetch(`${url}/v1/posts`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(posts),
  });

/** As a client should: a request that is not answered with 202 is sent again, and one that is, never. */
export async function sendPosts(url: string, posts: TestPost[]): Promise<void> {
  for (let start = 0; start < posts.length; start += POSTS_PER_REQUEST) {
    const request = posts.slice(start, start + POSTS_PER_REQUEST);
    await waitUntil('ingest to accept posts', async () => {
      const response = await postOnce(url, request).catch(() => undefined);
      const body = await response?.text().catch(() => undefined);
      if (!response || body === undefined || [429, 503].includes(response.status)) return false;
      if (response.status === 202 && (JSON.parse(body) as Receipt).accepted === request.length) return true;
      throw new Error(`ingest answered ${response.status} ${body}`);
    });
  }
}
