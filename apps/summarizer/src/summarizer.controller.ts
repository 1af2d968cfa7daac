import { Controller } from '@nestjs/common';
import { BatchPattern, type IncomingMessage } from '#bus';
import { decodeKeywords, type Lane } from '#contracts';
import { PostInferenceError } from '#workers';
import { inputOf, StageRunner } from '#pipeline';
import { SummarizerService } from './summarizer.service.js';

/** Summarizes each post and stores its row. The pool forms the model's batches, across those of the bus. */
@Controller()
export class SummarizerController {
  constructor(
    private readonly summarizer: SummarizerService,
    private readonly runner: StageRunner,
  ) {}

  @BatchPattern(inputOf('summarizer', 'live'))
  live(messages: IncomingMessage[]): Promise<void> {
    return this.summarize(messages, 'live');
  }

  @BatchPattern(inputOf('summarizer', 'replay'))
  replay(messages: IncomingMessage[]): Promise<void> {
    return this.summarize(messages, 'replay');
  }

  private summarize(messages: IncomingMessage[], lane: Lane): Promise<void> {
    return this.runner.run(messages, {
      stage: 'summarizer',
      decode: ({ value }: IncomingMessage) => decodeKeywords(value),
      filter: (inputs) => this.summarizer.needingWork(inputs),
      process: (input) => this.summarizer.summarize(input, lane),
      isPostFault: (error) => error instanceof PostInferenceError,
      deliver: (rows) => this.summarizer.store(rows, lane),
    });
  }
}
