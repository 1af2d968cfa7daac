import { Controller, Inject } from '@nestjs/common';
import { BatchPattern, type Bus, type IncomingMessage } from '#bus';
import { decodeLattice, encodeMessage, INPUT_TOPICS, KEYWORDS_SCHEMA, type Lane } from '#contracts';
import { type SelectorPool } from '#summarize';
import { PostInferenceError } from '#workers';
import { inputOf, StageRunner } from '#pipeline';
import { BUS } from '#platform';

export const SELECTOR_POOL = Symbol('SelectorPool');
/** Of the rows that this selector's work leads to. */
export const MODEL_VERSION = Symbol('model version');

/** Proposes each post's lines, and gives its keywords, kind and tone. */
@Controller()
export class SelectorController {
  constructor(
    @Inject(BUS) private readonly bus: Bus,
    @Inject(SELECTOR_POOL) private readonly pool: SelectorPool,
    @Inject(MODEL_VERSION) private readonly modelVersion: string,
    private readonly runner: StageRunner,
  ) {}

  @BatchPattern(inputOf('selector', 'live'))
  live(messages: IncomingMessage[]): Promise<void> {
    return this.select(messages, 'live');
  }

  @BatchPattern(inputOf('selector', 'replay'))
  replay(messages: IncomingMessage[]): Promise<void> {
    return this.select(messages, 'replay');
  }

  private select(messages: IncomingMessage[], lane: Lane): Promise<void> {
    return this.runner.run(messages, {
      stage: 'selector',
      decode: ({ value }: IncomingMessage) => decodeLattice(value),
      process: async ({ prepared, summarized_by: summarizedBy, ...envelope }) => {
        if (lane === 'live' && summarizedBy?.includes(this.modelVersion)) return undefined;
        const selected = await this.pool.select(
          { ...prepared, post: envelope.post },
          { replay: lane === 'replay' },
        );
        return encodeMessage({ ...envelope, schema: KEYWORDS_SCHEMA, selected });
      },
      isPostFault: (error) => error instanceof PostInferenceError,
      deliver: (selections) => this.bus.publish(INPUT_TOPICS.summarizer[lane], selections),
    });
  }
}
