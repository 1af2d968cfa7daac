import { setTimeout as sleep } from 'node:timers/promises';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import type { Logger } from 'pino';
import { In, Not, type Repository } from 'typeorm';
import { acceptPost, type Post } from '#posts';
import type { FeedEntity } from '#store';
import { feedAddresses, type FeedAddress, fitted } from './feed-address.js';
import { feedItems } from './feed-items.js';
import { FeedRefusedError, fetchFeed } from './fetch-feed.js';
import type { FeedSettings } from './settings.js';

const LONGEST_BACK_OFF_SECONDS = 3600;
const MAX_ID_LENGTH = 256;

/** Doubles with each failure in a row. The server may ask for more. */
export function pauseSeconds(interval: number, failures: number, retryAfter = 0): number {
  return Math.max(
    interval,
    Math.min(Math.max(interval * 2 ** failures, retryAfter), LONGEST_BACK_OFF_SECONDS),
  );
}

/** Polls each feed on its own clock, so that a slow one holds up no other. */
export class FeedPoller implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private loops: Promise<void>[] = [];

  constructor(
    private readonly settings: FeedSettings,
    private readonly feeds: Repository<FeedEntity>,
    private readonly ingest: { acceptNew(posts: Post[]): Promise<number> },
    private readonly log: Logger,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    const addresses = feedAddresses(this.settings.feed);
    await this.feeds.delete({ url: Not(In(addresses.map(({ shown }) => shown))) });
    this.loops = addresses.map((address) => this.follow(address));
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.loops);
  }

  private async follow(address: FeedAddress): Promise<void> {
    // A signal of its own, since Node warns of many listeners on one.
    const signal = AbortSignal.any([this.stopping.signal]);
    while (!signal.aborted) {
      const seconds = await this.poll(address).catch((error: Error) => {
        this.log.warn({ feed: address.shown }, `cannot keep the feed's state: ${error.message}`);
        return this.settings.feedInterval;
      });
      await sleep(seconds * 1000, undefined, { signal }).catch(() => undefined);
    }
  }

  /** Gives the seconds until the next poll. */
  private async poll(address: FeedAddress): Promise<number> {
    const url = address.shown;
    const state = (await this.feeds.findOneBy({ url })) ?? this.feeds.create({ url, failures: 0, posts: 0 });
    const timeout = AbortSignal.timeout(Math.round(this.settings.feedTimeout * 1000));
    let retryAfter = 0;
    try {
      const fetched = await fetchFeed(address, state, AbortSignal.any([this.stopping.signal, timeout]));
      if (fetched) {
        state.posts += await this.ingest.acceptNew(this.postsOf(fetched.body, address));
        // Only now: a 304 must never hide posts that the bus did not take.
        Object.assign(state, { etag: fetched.etag, lastModified: fetched.lastModified });
      }
      Object.assign(state, { failures: 0, error: null, succeededAt: new Date() });
    } catch (error) {
      if (this.stopping.signal.aborted) return 0;
      const { message, cause } = error as Error & { cause?: Error };
      const reason = timeout.aborted
        ? `no answer in ${this.settings.feedTimeout} s`
        : cause?.message || message;
      state.error = reason.slice(0, 300).replace(/[\p{Cc}\p{Cs}]/gu, ' ');
      state.failures++;
      if (error instanceof FeedRefusedError) retryAfter = error.retryAfterSeconds;
      this.log.warn({ feed: url, failures: state.failures }, `cannot poll the feed: ${state.error}`);
    }
    await this.feeds.upsert({ ...state, polledAt: new Date() }, ['url']);
    return pauseSeconds(this.settings.feedInterval, state.failures, retryAfter);
  }

  private postsOf(body: string, { shown: feed, source }: FeedAddress): Post[] {
    return feedItems(body).flatMap((item) => {
      try {
        const id = item.id && fitted(item.id, MAX_ID_LENGTH);
        const { post, warnings } = acceptPost({ ...item, id }, { source, crawledAt: new Date() });
        for (const warning of warnings) this.log.warn({ feed, source, id: post.id }, warning);
        return [post];
      } catch (error) {
        this.log.warn({ feed, source, id: item.id }, `rejected an item: ${(error as Error).message}`);
        return [];
      }
    });
  }
}
