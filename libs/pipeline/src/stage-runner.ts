import { Inject, Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import type { IncomingMessage } from '#bus';
import { keyOf, type PostInTransit, type Stage } from '#contracts';
import { LOG, messageOf, Metrics, within } from '#platform';
import { DeadLetterRepository, isDataFault, MovedSources } from '#store';
import { GroupCommit } from './group-commit.js';
import { type Letter, letterOfMessage, letterOfPost } from './letters.js';
import { isOutage, OverdueError } from './outage.js';
import { StageWatch } from './stage-watch.js';
import { Suspects } from './suspects.js';

/** For each call to the database or the bus. The pools have deadlines of their own. */
const DEADLINE_MS = 60_000;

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
  /** Resolves once the next topic or the database has the results: with how many were new, where some may not be. */
  deliver(outputs: Output[]): Promise<number | void>;
}

async function inTime<Result>(action: string, work: Promise<Result>): Promise<Result> {
  await within(DEADLINE_MS, Promise.allSettled([work])).catch((error) => {
    throw new OverdueError(`${action}: ${messageOf(error)}`);
  });
  return work;
}

interface Delivery {
  output: unknown;
  steps: Pick<StageSteps<PostInTransit, unknown>, 'deliver'>;
}

/** Of one topic, whose batches all deliver in one way. As many are called new as were, though not which. */
async function deliverAll(deliveries: Delivery[]): Promise<boolean[]> {
  const added = await deliveries[0].steps.deliver(deliveries.map(({ output }) => output));
  return deliveries.map((_, index) => index < (added ?? Infinity));
}

/** Keeps the promise for every stage: each message of a batch ends as a delivered result or as a dead letter. */
@Injectable()
export class StageRunner {
  /** A batch that comes again is spared these. */
  private readonly finished = new WeakSet<IncomingMessage>();
  private readonly suspectsByTopic: Record<string, Suspects> = {};
  private readonly deliveriesByTopic: Record<string, GroupCommit<Delivery, boolean>> = {};

  constructor(
    @Inject(LOG) private readonly log: Logger,
    private readonly metrics: Metrics,
    private readonly deadLetters: DeadLetterRepository,
    private readonly watch: StageWatch,
    private readonly moved: MovedSources,
  ) {}

  run<Input extends PostInTransit, Output>(
    messages: IncomingMessage[],
    steps: StageSteps<Input, Output>,
  ): Promise<void> {
    const { stage } = steps;
    return this.watch.track(stage, messages, async () => {
      const stopTimer = this.metrics.stageSeconds.startTimer({ stage });
      const posts = new Map<Input, IncomingMessage>();
      for (const message of messages.filter((message) => !this.finished.has(message))) {
        try {
          if (message.fault) throw new Error(message.fault);
          const input = steps.decode(message);
          posts.set({ ...input, post: this.moved.apply(input.post) }, message);
        } catch (error) {
          await this.giveUp(message, stage, error, letterOfMessage(message));
        }
      }
      if (posts.size > 0) await this.settle(posts, steps);
      stopTimer();
    });
  }

  /** After an error that may be one post's, the posts go one by one, so that it holds up no other. */
  private async settle<Input extends PostInTransit, Output>(
    posts: Map<Input, IncomingMessage>,
    steps: StageSteps<Input, Output>,
  ): Promise<void> {
    const messages = [...posts.values()];
    const suspects = (this.suspectsByTopic[messages[0].topic] ??= new Suspects());
    const startedAt = performance.now();
    try {
      if ((await this.attempt(posts, steps)) > 0) suspects.passed(messages, startedAt);
      for (const message of messages) this.finished.add(message);
    } catch (error) {
      if (isOutage(error)) throw error;
      const isToBlame = isDataFault(error) || suspects.failed(messages);
      if (posts.size > 1) return this.settleEach(posts, steps);
      if (!isToBlame) throw error;
      const [[input, message]] = posts;
      await this.giveUp(message, steps.stage, error, letterOfPost(input));
    }
  }

  private async settleEach<Input extends PostInTransit, Output>(
    posts: Map<Input, IncomingMessage>,
    steps: StageSteps<Input, Output>,
  ): Promise<void> {
    const errors: unknown[] = [];
    for (const post of [...posts].filter(([, message]) => !this.finished.has(message))) {
      await this.settle(new Map([post]), steps).catch((error) => {
        if (isOutage(error)) throw error;
        errors.push(error);
      });
    }
    if (errors.length > 0) throw errors[0];
  }

  /** Returns how many new results it delivered. */
  private async attempt<Input extends PostInTransit, Output>(
    posts: Map<Input, IncomingMessage>,
    steps: StageSteps<Input, Output>,
  ): Promise<number> {
    const { stage } = steps;
    const decoded = [...posts.keys()];
    const inputs = steps.filter ? await inTime('looking up posts', steps.filter(decoded)) : decoded;
    const results = await Promise.allSettled(
      inputs.map(async (input) => {
        const output = await steps.process(input);
        this.watch.advanced(stage);
        return output;
      }),
    );
    const done = new Map<Input, Output>();
    for (const [index, result] of results.entries()) {
      const input = inputs[index];
      if (result.status === 'fulfilled') {
        if (result.value !== undefined) done.set(input, result.value);
      } else if (steps.isPostFault(result.reason)) {
        await this.giveUp(posts.get(input)!, stage, result.reason, letterOfPost(input));
      } else throw result.reason;
    }
    if (done.size === 0) return 0;

    const [{ topic }] = posts.values();
    const deliveries = (this.deliveriesByTopic[topic] ??= new GroupCommit(deliverAll));
    const areNew = await inTime(
      'delivering results',
      deliveries.add(Array.from(done.values(), (output) => ({ output, steps }))),
    );
    if (this.log.isLevelEnabled('debug'))
      for (const { post } of done.keys()) this.log.debug({ stage, post: keyOf(post) }, 'handled a post');
    return areNew.filter(Boolean).length;
  }

  private async giveUp(
    message: IncomingMessage,
    stage: Stage,
    error: unknown,
    letter: Letter,
  ): Promise<void> {
    const reason = messageOf(error);
    await inTime(
      'storing a dead letter',
      this.deadLetters.add({ ...letter, stage, reason, origin: message }),
    );
    this.finished.add(message);
    this.metrics.deadLetters.inc({ stage });
    this.log.warn({ stage, post: letter.key && keyOf(letter.key), reason }, 'made a dead letter');
  }
}
