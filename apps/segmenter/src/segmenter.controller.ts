import { Controller, Inject } from '@nestjs/common';
import type { Logger } from 'pino';
import { BatchPattern, type Bus, type IncomingMessage } from '#bus';
import {
  encodeMessage,
  INPUT_TOPICS,
  keyOf,
  type Lane,
  LATTICE_SCHEMA,
  type PostInTransit,
} from '#contracts';
import type { Segmenter } from '#lattice';
import { decodePost, inputOf, PostIntake, StageRunner } from '#pipeline';
import { BUS, LOG } from '#platform';
import type { Sending } from '#posts';
import { preparePost } from '#summarize';

export const SEGMENTERS = Symbol('Segmenter[]');

type Input = PostInTransit & Sending & { publishedAt: number; summarizedBy?: string[] };

/** Admits each post, cleans it and builds its word lattice. */
@Controller()
export class SegmenterController {
  constructor(
    @Inject(BUS) private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
    @Inject(SEGMENTERS) private readonly segmenters: Segmenter[],
    private readonly intake: PostIntake,
    private readonly runner: StageRunner,
  ) {}

  @BatchPattern(inputOf('segmenter', 'live'))
  live(messages: IncomingMessage[]): Promise<void> {
    return this.segment(messages, 'live');
  }

  @BatchPattern(inputOf('segmenter', 'replay'))
  replay(messages: IncomingMessage[]): Promise<void> {
    return this.segment(messages, 'replay');
  }

  private segment(messages: IncomingMessage[], lane: Lane): Promise<void> {
    return this.runner.run(messages, {
      stage: 'segmenter',
      decode: (message): Input => {
        const { warnings, replay, ...sending } = decodePost(message);
        for (const warning of warnings) this.log.warn({ post: keyOf(sending.post) }, warning);
        // Whoever may write posts may not thereby name a model folder.
        return {
          ...sending,
          replay: lane === 'replay' ? replay : undefined,
          publishedAt: message.timestamp.getTime(),
        };
      },
      filter: (inputs) => this.admit(inputs),
      process: ({ post, replay, publishedAt, summarizedBy }) =>
        encodeMessage({
          schema: LATTICE_SCHEMA,
          post,
          replay,
          accepted_at: publishedAt,
          summarized_by: summarizedBy,
          prepared: preparePost(post, this.segmenters),
        }),
      // Nothing but the post goes into its lattice.
      isPostFault: () => true,
      deliver: (lattices) => this.bus.publish(INPUT_TOPICS.selector[lane], lattices),
    });
  }

  /** Ingest has admitted most posts, but not those of other producers, nor any while the database was away. */
  private async admit(inputs: Input[]): Promise<Input[]> {
    const sent = inputs.filter(({ replay }) => !replay?.stored && !replay?.trial);
    const dropped = new Set<Input>();
    const admissions = await this.intake.admit(sent);
    for (const [index, { post, summarizedBy, wantsSummary }] of admissions.entries()) {
      if (wantsSummary) Object.assign(sent[index], { post, summarizedBy });
      else dropped.add(sent[index]);
    }
    return inputs.filter((input) => !dropped.has(input));
  }
}
