import { Injectable } from '@nestjs/common';
import type { ConsumeOptions } from '#bus';
import { groupOf, INPUT_TOPICS, type Lane, LANES, type Stage } from '#contracts';

/** Replayed posts come in small batches, so that they never hold the event loop or the database for long. */
const MAX_BATCH: Record<Lane, number> = { live: 64, replay: 16 };

/** The options of a stage's `@BatchPattern` for one lane. */
export function inputOf(stage: Stage, lane: Lane): ConsumeOptions {
  return { topic: INPUT_TOPICS[stage][lane], group: groupOf(stage, lane), maxBatch: MAX_BATCH[lane] };
}

/** The options of consumers that are known only once their pools have started. */
@Injectable()
export class ConsumerOptions {
  readonly byTopic: Record<string, Partial<ConsumeOptions>> = {};

  /** A trickle of posts makes batches of one, so the number of batches under way needs a floor too. */
  keepUnderWay(stage: Stage, posts: number): void {
    for (const lane of LANES) {
      this.byTopic[INPUT_TOPICS[stage][lane]] = {
        concurrency: Math.max(4, Math.ceil(posts / MAX_BATCH[lane])),
      };
    }
  }
}
