import { setTimeout as sleep } from 'node:timers/promises';
import type { PostKey, Progress } from '#contracts';
import type { PatientClient } from './patient-client.js';

const POLL_MS = 200;
/** Past this, the oldest batch is awaited, so that a file of any size needs the same memory. */
const MOST_BATCHES = 500;

/** Follows accepted posts until each is stored, dead or deleted. */
export class Outcomes {
  stored = 0;
  dead = 0;
  private readonly batches: PostKey[][] = [];

  constructor(private readonly client: PatientClient) {}

  async follow(posts: PostKey[]): Promise<void> {
    this.batches.push(posts.map(({ source, id }) => ({ source, id })));
    if (this.batches.length > MOST_BATCHES) await this.settleOldest();
  }

  async settle(onProgress: (finished: number) => void): Promise<void> {
    while (this.batches.length > 0) await this.settleOldest(onProgress);
  }

  private async settleOldest(onProgress?: (finished: number) => void): Promise<void> {
    const keys = this.batches.shift();
    for (;;) {
      const { summarized, dead, in_flight, unknown } = await this.client.post<Progress>(
        '/v1/posts/progress',
        { keys },
      );
      onProgress?.(this.stored + this.dead + summarized + dead);
      if (in_flight === 0) {
        if (unknown > 0)
          throw new Error('the server no longer knows posts that it accepted: was its data replaced?');
        this.stored += summarized;
        this.dead += dead;
        return;
      }
      await sleep(POLL_MS);
    }
  }
}
