import { Inject, Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import type { Bus } from '#bus';
import { encodePost, INPUT_TOPICS } from '#contracts';
import type { Post } from '#posts';
import { BUS, LOG, messageOf, Metrics, within } from '#platform';
import { PostRepository } from '#store';

const RECORD_PATIENCE_MS = 2000;

@Injectable()
export class IngestService {
  constructor(
    @Inject(BUS) private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
    private readonly metrics: Metrics,
    private readonly posts: PostRepository,
  ) {}

  /** Resolves once the bus has the posts durably. Throws BusUnavailableError when it cannot take them now. */
  async accept(posts: Post[]): Promise<void> {
    if (posts.length === 0) return;
    await this.bus.publish(
      INPUT_TOPICS.segmenter.live,
      posts.map((post) => encodePost({ post })),
    );
    this.metrics.accepted.inc(posts.length);
    // The posts are safe on the bus. Without this record they only read as unknown until they are stored.
    await within(RECORD_PATIENCE_MS, this.posts.recordAccepted(posts)).catch((error) =>
      this.log.warn(
        { posts: posts.length, reason: messageOf(error) },
        'posts are accepted but not yet counted',
      ),
    );
  }

  /** Accepts only the posts that were never accepted before, and returns their number. For polled feeds. */
  async acceptNew(posts: Post[]): Promise<number> {
    const states = await this.posts.states(posts);
    const fresh = posts.filter((_, index) => states[index] === 'unknown');
    await this.accept(fresh);
    return fresh.length;
  }
}
