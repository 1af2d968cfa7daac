import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { Inject, Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import type { Logger } from 'pino';
import type { Bus, CompactedTopic } from '#bus';
import { encodeSummary, keyOf, SUMMARIES_TOPIC } from '#contracts';
import { BUS, LOG, messageOf } from '#platform';
import { type Changes, FollowerRepository, SUMMARIES_FOLLOWER, SummariesTopicRepository } from '#store';

const BATCH_CHANGES = 500;
const IDLE_PAUSE_MS = 250;
const FAILURE_PAUSE_MS = 3000;

function messagesOf({ rows, deletions }: Changes): { key: string; value: string | null }[] {
  // A post that was deleted before the topic began has no key left, and needs no tombstone.
  const tombstones = deletions.flatMap(({ source, post_id: id }) =>
    source === null || id === null ? [] : [{ key: keyOf({ source, id }), value: null }],
  );
  return [...tombstones, ...rows.map(encodeSummary)];
}

/** Copies each change of the `summaries` view to a topic for other programs. One replica does so at a time. */
@Injectable()
export class SummariesTopic implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly follower = { name: SUMMARIES_FOLLOWER, holder: randomUUID() };
  private readonly stopping = new AbortController();
  private running?: Promise<void>;
  /** Changes that may be on the topic, though the cursor has not passed them. */
  private inDoubt?: Changes;

  constructor(
    @Inject(BUS) private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
    private readonly followers: FollowerRepository,
    private readonly cursor: SummariesTopicRepository,
  ) {}

  onApplicationBootstrap(): void {
    const open = this.bus.openCompacted?.bind(this.bus, SUMMARIES_TOPIC);
    if (open) this.running = this.run(open);
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  /** Opens the topic itself, so that a user who may not create it holds up nothing else. */
  private async run(open: () => Promise<CompactedTopic>): Promise<void> {
    const { signal } = this.stopping;
    let topic: CompactedTopic | undefined;
    let failure: string | undefined;
    while (!signal.aborted) {
      try {
        topic ??= await open();
        const isBusy = await this.publishNext(topic);
        failure = undefined;
        if (isBusy) continue;
      } catch (error) {
        if (!failure) this.log.warn({ reason: messageOf(error) }, 'the summaries topic is held up');
        [topic, failure] = [undefined, messageOf(error)];
      }
      await setTimeout(failure ? FAILURE_PAUSE_MS : IDLE_PAUSE_MS, null, { signal }).catch(() => undefined);
    }
    // Otherwise the lease only runs out.
    await this.followers.release(this.follower).catch(() => undefined);
  }

  private async publishNext(topic: CompactedTopic): Promise<boolean> {
    // They may have landed on top of what another replica sent meanwhile.
    if (this.inDoubt && !(await this.cursor.rewind(this.follower, this.inDoubt))) return false;
    this.inDoubt = undefined;
    if ((await this.followers.lag(SUMMARIES_FOLLOWER)) === 0) return false;
    const changes = (this.inDoubt = await this.followers.next(this.follower, BATCH_CHANGES));
    if (!changes) return false;
    await topic.publish(messagesOf(changes));
    if (await this.cursor.advance(this.follower, changes)) this.inDoubt = undefined;
    return true;
  }
}
