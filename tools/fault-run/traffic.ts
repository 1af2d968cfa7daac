import { setTimeout as sleep } from 'node:timers/promises';
import type { TestPost } from '../deployment/invented-posts.js';
import { sendPosts } from '../deployment/send-posts.js';
import { waitUntil } from '../processes.js';
import type { Ledger } from './checker.js';

const TRICKLE_REQUESTS = 10;
/** Of this many posts of a round and the one before, one is revised twice and one is deleted. */
const POSTS_PER_CHANGE = 30;

/** Sends posts, revisions, repeats and deletions, and enters in the ledger what was acknowledged. */
export class Traffic {
  readonly ledger: Ledger = { posts: new Map(), deleted: new Set(), watched: [], unstorable: [] };
  private readonly sent: TestPost[] = [];

  constructor(private readonly url: string) {}

  /** Half at once, so that each stage has work in hand when the fault comes, and the rest while it lasts. */
  async sendThrough(fault: () => Promise<unknown>, posts: TestPost[]): Promise<void> {
    const [burst, rest] = [posts.slice(0, posts.length / 2), posts.slice(posts.length / 2)];
    // Some are stored by now, and some will be changed on their way. The very first is left for the checker's test.
    const changed = [...this.sent.slice(1).slice(-posts.length), ...burst.slice(1)];
    const every = (shift: number): TestPost[] =>
      changed.filter((_, index) => index % POSTS_PER_CHANGE === shift);
    const [revised, deleted] = [every(0), every(1)];
    const trickle = async (): Promise<void> => {
      const size = Math.ceil(rest.length / TRICKLE_REQUESTS);
      for (let request = 0; rest.length > 0; request++) {
        await this.sendNew(rest.splice(0, size));
        if (request === 2) await this.revise(revised);
        await sleep(250);
      }
    };
    await this.sendNew(burst);
    await this.revise(revised);
    await this.delete(deleted.slice(0, deleted.length / 2));
    await Promise.all([trickle(), this.delete(deleted.slice(deleted.length / 2)), fault()]);
    // None of these may change anything.
    await sendPosts(this.url, [...revised, ...deleted]);
  }

  async sendNew(posts: TestPost[]): Promise<void> {
    await sendPosts(this.url, posts);
    for (const { id, text } of posts) this.ledger.posts.set(id, [text]);
    this.sent.push(...posts);
  }

  /** It is never changed afterwards. */
  async sendWatched(post: TestPost): Promise<void> {
    await sendPosts(this.url, [post]);
    this.ledger.posts.set(post.id, [post.text]);
    this.ledger.watched.push(post.id);
  }

  async revise(posts: TestPost[]): Promise<void> {
    const revisions = posts.map(({ id, text }) => {
      const texts = this.ledger.posts.get(id);
      return { id, text: `${text}这是第${texts?.length ?? 0}次更新。` };
    });
    await sendPosts(this.url, revisions);
    for (const { id, text } of revisions) this.ledger.posts.get(id)?.push(text);
  }

  /** A post that came while the database was away is unknown until the segmenter has seen it, so 404 is waited out. */
  async delete(posts: TestPost[]): Promise<void> {
    for (const { id } of posts) {
      await waitUntil(`ingest to delete ${id}`, async () => {
        const response = await fetch(`${this.url}/v1/posts/default/${id}`, { method: 'DELETE' }).catch(
          () => undefined,
        );
        const body = await response?.text().catch(() => undefined);
        if (!response || [404, 503].includes(response.status)) return false;
        if (!response.ok) throw new Error(`ingest answered ${response.status} ${body}`);
        return true;
      });
      this.ledger.posts.delete(id);
      this.ledger.deleted.add(id);
    }
  }
}
