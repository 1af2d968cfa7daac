import { Controller, Inject } from '@nestjs/common';
import type { Logger } from 'pino';
import { BatchPattern, type Bus, type IncomingMessage } from '#bus';
import { encodeMessage, INPUT_TOPICS, keyOf, type Lane, LATTICE_SCHEMA } from '#contracts';
import type { Segmenter } from '#lattice';
import { decodePost, inputOf, StageRunner } from '#pipeline';
import { BUS, LOG } from '#platform';
import { preparePost } from '#summarize';

export const SEGMENTERS = Symbol('Segmenter[]');

/** Cleans each post and builds its word lattice. */
@Controller()
export class SegmenterController {
  constructor(
    @Inject(BUS) private readonly bus: Bus,
    @Inject(LOG) private readonly log: Logger,
    @Inject(SEGMENTERS) private readonly segmenters: Segmenter[],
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
      decode: ({ value, timestamp }: IncomingMessage) => {
        const { post, replay, warnings } = decodePost(value);
        for (const warning of warnings) this.log.warn({ post: keyOf(post) }, warning);
        // Whoever may write posts may not thereby name a model folder.
        return { post, replay: lane === 'replay' ? replay : undefined, accepted_at: timestamp.getTime() };
      },
      process: (input) =>
        encodeMessage({
          schema: LATTICE_SCHEMA,
          ...input,
          prepared: preparePost(input.post, this.segmenters),
        }),
      // Nothing but the post goes into its lattice.
      isPostFault: () => true,
      deliver: (lattices) => this.bus.publish(INPUT_TOPICS.selector[lane], lattices),
    });
  }
}
