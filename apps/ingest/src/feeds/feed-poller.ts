import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { OnApplicationBootstrap, OnModuleDestroy } from '@nestjs/common';
import type { Logger } from 'pino';
import type { FeedRepository, FeedState } from '#store';
import { feedAddresses, type FeedAddress } from './feed-address.js';
import type { FeedIntake } from './feed-intake.js';
import { FeedRefusedError, fetchFeed } from './fetch-feed.js';
import type { FeedSettings } from './settings.js';

const LONGEST_BACK_OFF_SECONDS = 3600;
const RENEWAL_SECONDS = 3;

/** Doubles with each failure in a row. The server may ask for more. */
export function pauseSeconds(interval: number, failures: number, retryAfter = 0): number {
  return Math.max(
    interval,
    Math.min(Math.max(interval * 2 ** failures, retryAfter), LONGEST_BACK_OFF_SECONDS),
  );
}

/**
 * Polls each feed on its own clock, so that a slow one holds up no other. Of the processes that list a feed,
 * only the one that holds its lease polls it.
 */
export class FeedPoller implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly holder = randomUUID();
  private readonly stopping = new AbortController();
  private readonly following = new Map<FeedAddress, Promise<unknown>>();
  private readonly addresses: FeedAddress[];
  private readonly urls: string[];
  private leasing?: Promise<void>;

  constructor(
    private readonly settings: FeedSettings,
    private readonly feeds: FeedRepository,
    private readonly intake: Pick<FeedIntake, 'take'>,
    private readonly log: Logger,
  ) {
    this.addresses = feedAddresses(settings.feed);
    this.urls = this.addresses.map(({ shown }) => shown);
    setMaxListeners(this.urls.length + 1, this.stopping.signal);
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.feeds.moveFirstRelease(this.addresses.map(({ url }) => url));
    await this.feeds.unlistOthers(this.urls);
    if (this.urls.length > 0) this.leasing = this.keepLeases();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.leasing;
  }

  private async keepLeases(): Promise<void> {
    const warn = (error: Error): void => this.log.warn(`cannot lease the feeds: ${error.message}`);
    while (!this.stopping.signal.aborted) {
      await this.followLeased().catch(warn);
      await this.pause(RENEWAL_SECONDS);
    }
    await Promise.all(this.following.values());
    await this.feeds.release(this.holder).catch(warn);
  }

  private async followLeased(): Promise<void> {
    const leased = await this.feeds.lease(this.holder, this.urls);
    for (const address of this.addresses) {
      if (!leased.includes(address.shown) || this.following.has(address)) continue;
      const following = this.follow(address)
        .catch((error: Error) => {
          this.log.warn({ feed: address.shown }, `cannot keep the feed's state: ${error.message}`);
          return this.pause(this.settings.feedInterval);
        })
        .then(() => this.following.delete(address));
      this.following.set(address, following);
    }
  }

  /** Ends when another process has taken the lease. */
  private async follow(address: FeedAddress): Promise<void> {
    while (!this.stopping.signal.aborted) {
      const state = await this.feeds.leased(this.holder, address.shown);
      if (!state) return;
      await this.pause(await this.poll(address, state));
    }
  }

  private pause(seconds: number): Promise<void> {
    return sleep(seconds * 1000, undefined, { signal: this.stopping.signal }).catch(() => undefined);
  }

  /** Gives the seconds until the next poll. */
  private async poll(address: FeedAddress, state: FeedState): Promise<number> {
    const timeout = AbortSignal.timeout(Math.round(this.settings.feedTimeout * 1000));
    let retryAfter = 0;
    // Under another name, the same items are other posts.
    if (state.source !== address.source)
      Object.assign(state, { source: address.source, etag: null, lastModified: null });
    try {
      const fetched = await fetchFeed(address, state, AbortSignal.any([this.stopping.signal, timeout]));
      if (fetched) {
        const { added, memory } = await this.intake.take(fetched.body, address, state.memory);
        state.posts += added;
        // Only now: a 304 must never hide posts that the bus did not take.
        Object.assign(state, { memory, etag: fetched.etag, lastModified: fetched.lastModified });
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
      this.log.warn(
        { feed: address.shown, failures: state.failures },
        `cannot poll the feed: ${state.error}`,
      );
    }
    await this.feeds.save(this.holder, { ...state, polledAt: new Date() });
    return pauseSeconds(this.settings.feedInterval, state.failures, retryAfter);
  }
}
