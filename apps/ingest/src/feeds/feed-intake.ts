import { Inject, Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import { INPUT_TOPICS, keyOf } from '#contracts';
import { PostIntake, readableKey } from '#pipeline';
import { LOG, Metrics } from '#platform';
import { acceptPost, PostError } from '#posts';
import {
  DeadLetterRepository,
  FeedRepository,
  type FeedMemory,
  fitted,
  hexHash,
  type KnownItem,
} from '#store';
import type { FeedAddress } from './feed-address.js';
import { type FeedItem, feedItems } from './feed-items.js';
import { identify, type Item, marksOf } from './item-ids.js';

const MAX_ID_LENGTH = 256;

/** Takes in a feed's document: each item ends as a post or as a dead letter. */
@Injectable()
export class FeedIntake {
  constructor(
    @Inject(LOG) private readonly log: Logger,
    private readonly metrics: Metrics,
    private readonly feeds: FeedRepository,
    private readonly deadLetters: DeadLetterRepository,
    private readonly intake: PostIntake,
  ) {}

  /** Gives the number of new posts, and what to remember for the next document. It can be repeated with no harm. */
  async take(
    body: string,
    { shown: feed, source }: FeedAddress,
    memory: FeedMemory,
  ): Promise<{ added: number; memory: FeedMemory }> {
    const items: (Item & { warnings: string[] })[] = [];
    const refusedBefore = new Set(memory.refused);
    const refused = new Set<string>();
    for (const { title, ...fields } of feedItems(body)) {
      const item = { source, ...fields, id: fields.id && fitted(fields.id, MAX_ID_LENGTH) };
      try {
        items.push({ ...acceptPost(item, { crawledAt: new Date() }), title });
      } catch (error) {
        if (!(error instanceof PostError)) throw error;
        const hash = hexHash(JSON.stringify([source, item.id, item.url, item.text])).slice(0, 16);
        if (!refusedBefore.has(hash) && !refused.has(hash)) await this.refuse(item, hash, error, feed);
        refused.add(hash);
      }
    }

    const { posts, known } = identify(items, [...memory.items, ...(await this.stored(items, memory.items))]);
    const seenTexts = new Set(memory.items.map(({ text }) => text));
    for (const [index, item] of items.entries())
      if (item.warnings.length > 0 && !seenTexts.has(marksOf(item).text))
        this.log.warn({ feed, post: keyOf(posts[index]) }, item.warnings.join('; '));
    return { added: await this.intake.acceptNew(posts), memory: { items: known, refused: [...refused] } };
  }

  /** The posts that hold ids which the poller does not remember, as after an upgrade. */
  private async stored(items: Item[], known: KnownItem[]): Promise<KnownItem[]> {
    const keys = new Set(known.map(({ key }) => key));
    const unknown = items.filter((item) => !keys.has(marksOf(item).key));
    const posts = await this.feeds.storedPosts(unknown.map(({ post }) => post));
    return posts.map((post) => marksOf({ post }));
  }

  private async refuse(
    item: FeedItem,
    hash: string,
    { message: cause }: PostError,
    feed: string,
  ): Promise<void> {
    const message = Buffer.from(JSON.stringify(item));
    const key = readableKey(message);
    const reason = `an item of the feed ${feed} was refused: ${cause}`;
    // The segmenter is the stage that refuses any other sender's bad post, and this one's retry.
    const [stage, topic] = ['segmenter', INPUT_TOPICS.segmenter.live] as const;
    await this.deadLetters.add({ identity: `feed item ${hash}`, stage, reason, key, topic, message });
    this.metrics.rejected.inc();
    this.metrics.deadLetters.inc({ stage });
    this.log.warn({ feed, post: key && keyOf(key), reason }, 'made a dead letter');
  }
}
