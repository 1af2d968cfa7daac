import { setTimeout as sleep } from 'node:timers/promises';
import type { PostState, Progress } from '#contracts';
import { callServer, type ServerAddress } from '../operate/api-client.js';

const SOURCE = 'zhaiyao-bench';
const POSTS_IN_A_REQUEST = 100;
/** Posts that may be under way; enough for full batches at every stage. */
const BACKLOG = 1000;
const POLL_MS = 100;

export interface Sent {
  id: string;
  at: number;
}

/** Times posts from their HTTP request to their stored row. */
export class PipelineBench {
  private readonly run = Date.now().toString(36);
  private count = 0;

  constructor(
    private readonly server: ServerAddress,
    private readonly backlog = BACKLOG,
  ) {}

  /** Sends as fast as the server takes them. `onStored` hears of the count after each request's posts are stored. */
  async secondsFor(texts: string[], onStored?: (count: number) => void): Promise<number> {
    const began = Date.now();
    const waiting: Sent[][] = [];
    let stored = 0;
    const awaitOldest = async (): Promise<void> => {
      const sent = waiting.shift()!;
      await this.awaitStored(sent);
      onStored?.((stored += sent.length));
    };
    for (let first = 0; first < texts.length; first += POSTS_IN_A_REQUEST) {
      waiting.push(await this.send(texts.slice(first, first + POSTS_IN_A_REQUEST)));
      if (waiting.length * POSTS_IN_A_REQUEST > this.backlog) await awaitOldest();
    }
    while (waiting.length > 0) await awaitOldest();
    return (Date.now() - began) / 1000;
  }

  /** Of posts that arrive one by one at this rate. */
  latenciesAt(texts: string[], postsPerSecond: number): Promise<number[]> {
    return this.latenciesOf(
      texts.map((text, post) => sleep((1000 * post) / postsPerSecond).then(() => this.send([text]))),
    );
  }

  /** Milliseconds to each post's `summarized_at`, so that polling is no part of them. */
  async latenciesOf(requests: Promise<Sent[]>[]): Promise<number[]> {
    const sent = (await Promise.all(requests)).flat();
    await sleep(POLL_MS);
    for (let first = 0; first < sent.length; first += BACKLOG)
      await this.awaitStored(sent.slice(first, first + BACKLOG));
    const latencies = [];
    for (const { id, at } of sent) {
      const { summary } = await callServer<PostState>(this.server, `/v1/posts/${SOURCE}/${id}`);
      latencies.push(Date.parse(summary!.summarized_at as string) - at);
    }
    return latencies;
  }

  async send(texts: string[]): Promise<Sent[]> {
    const at = Date.now();
    const posts = texts.map((text) => ({ source: SOURCE, id: `${this.run}-${this.count++}`, text }));
    await callServer(this.server, '/v1/posts', posts);
    return posts.map(({ id }) => ({ id, at }));
  }

  private async awaitStored(sent: Sent[]): Promise<void> {
    const keys = sent.map(({ id }) => ({ source: SOURCE, id }));
    for (;;) {
      const { summarized, dead } = await callServer<Progress>(this.server, '/v1/posts/progress', { keys });
      if (dead > 0) throw new Error(`${dead} posts of the benchmark became dead letters`);
      if (summarized === keys.length) return;
      await sleep(POLL_MS);
    }
  }
}
