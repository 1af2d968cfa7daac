import { createHash } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import type { IncomingMessage } from '#bus';
import { encodePost, INPUT_TOPICS, keyOf, type PostInTransit, readableKey, type Stage } from '#contracts';
import { DeadLetterRepository, isDataFault, type NewDeadLetter } from '#store';
import { LOG, messageOf, Metrics } from '#platform';

/** What a stage does with a batch. Any error that is not a post's own fault makes the batch come again. */
export interface StageSteps<Input extends PostInTransit, Output> {
  stage: Stage;
  /** Whatever this throws is the fault of the message. */
  decode(message: IncomingMessage): Input;
  /** Leaves out the posts that need no work. */
  filter?(inputs: Input[]): Promise<Input[]>;
  /** Gives undefined for a post that is to go no further. */
  process(input: Input): Output | undefined | Promise<Output | undefined>;
  isPostFault(error: unknown): boolean;
  /** Resolves once the next topic or the database has the results. */
  deliver(outputs: Output[]): Promise<void>;
}

type Letter = Omit<NewDeadLetter, 'stage' | 'reason'>;

/** A retry starts again from the post, since an earlier stage may have made what went wrong. */
function letterOfPost(input: PostInTransit): Letter {
  const { post, replay } = input;
  return {
    identity: replay && `replay ${replay.model?.version ?? ''} ${hashOf(keyOf(post))}`,
    key: post,
    topic: INPUT_TOPICS.segmenter[replay ? 'replay' : 'live'],
    message: Buffer.from(encodePost(input).value),
  };
}

function letterOfMessage({ topic, partition, offset, value }: IncomingMessage): Letter {
  const message = value ?? Buffer.alloc(0);
  // The hash tells apart messages of a topic that was deleted and made again.
  const identity = `message ${topic} ${partition} ${offset} ${hashOf(message)}`;
  return { identity, key: readableKey(message), topic, message };
}

const hashOf = (content: string | Buffer): string => createHash('sha256').update(content).digest('base64');

/** Keeps the promise for every stage: each message of a batch ends as a delivered result or as a dead letter. */
@Injectable()
export class StageRunner {
  constructor(
    @Inject(LOG) private readonly log: Logger,
    private readonly metrics: Metrics,
    private readonly deadLetters: DeadLetterRepository,
  ) {}

  async run<Input extends PostInTransit, Output>(
    messages: IncomingMessage[],
    steps: StageSteps<Input, Output>,
  ): Promise<void> {
    const { stage } = steps;
    const stopTimer = this.metrics.stageSeconds.startTimer({ stage });
    const decoded: Input[] = [];
    for (const message of messages) {
      try {
        decoded.push(steps.decode(message));
      } catch (error) {
        await this.addDeadLetter(stage, error, letterOfMessage(message));
      }
    }

    const inputs = (await steps.filter?.(decoded)) ?? decoded;
    const results = await Promise.allSettled(inputs.map(async (input) => steps.process(input)));
    const done: [Input, Output][] = [];
    for (const [index, result] of results.entries()) {
      if (result.status === 'fulfilled') {
        if (result.value !== undefined) done.push([inputs[index], result.value]);
      } else if (steps.isPostFault(result.reason)) {
        await this.addDeadLetter(stage, result.reason, letterOfPost(inputs[index]));
      } else throw result.reason;
    }

    if (done.length > 0) await this.deliver(done, steps);
    stopTimer();
  }

  /** When Postgres refuses a batch for its data, its posts go one by one, to find the one at fault. */
  private async deliver<Input extends PostInTransit, Output>(
    done: [Input, Output][],
    steps: StageSteps<Input, Output>,
  ): Promise<void> {
    try {
      await steps.deliver(done.map(([, output]) => output));
    } catch (error) {
      if (!isDataFault(error)) throw error;
      if (done.length === 1) return this.addDeadLetter(steps.stage, error, letterOfPost(done[0][0]));
      for (const one of done) await this.deliver([one], steps);
      return;
    }
    if (!this.log.isLevelEnabled('debug')) return;
    for (const [{ post }] of done)
      this.log.debug({ stage: steps.stage, post: keyOf(post) }, 'handled a post');
  }

  private async addDeadLetter(stage: Stage, error: unknown, letter: Letter): Promise<void> {
    const reason = messageOf(error);
    await this.deadLetters.add({ ...letter, stage, reason });
    this.metrics.deadLetters.inc({ stage });
    this.log.warn({ stage, post: letter.key && keyOf(letter.key), reason }, 'made a dead letter');
  }
}
