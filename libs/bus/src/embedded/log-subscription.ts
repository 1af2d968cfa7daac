import type { Subscription } from '../bus.js';
import type { Dispatcher } from '../dispatcher.js';
import { pauseAfter } from '../pause.js';
import type { LogTopic } from './log-topic.js';

/** Feeds a topic of the embedded log to a dispatcher. It sleeps until a publish wakes it. */
export class LogSubscription implements Subscription {
  failure: Error | undefined;
  private readonly feeding: Promise<void>;
  private resume?: () => void;

  constructor(
    private readonly topic: LogTopic,
    private readonly dispatcher: Dispatcher,
    private readonly pageSize: number,
    private readonly onCommit: () => void,
  ) {
    topic.wake = () => this.resume?.();
    this.feeding = this.feed();
  }

  async stop(): Promise<void> {
    await this.dispatcher.stop();
    if (!this.resume) return;
    this.resume();
    this.resume = this.topic.wake = undefined;
    await this.feeding;
  }

  private async feed(): Promise<void> {
    this.resume = () => {};
    let position = this.topic.committed;
    while (!this.dispatcher.stopped) {
      if (position < this.topic.next) position += await this.feedPage(position);
      else await new Promise<void>((resolve) => (this.resume = resolve));
      await this.dispatcher.room();
    }
  }

  private async feedPage(from: number): Promise<number> {
    try {
      const messages = await this.topic.read(from, this.pageSize);
      if (messages.length === 0) throw new Error(`the log has no offset ${from} in ${this.topic.name}`);
      this.failure = undefined;
      this.dispatcher.push(messages, ({ offset }) => {
        this.topic.committed = Number(offset) + 1;
        this.onCommit();
      });
      return messages.length;
    } catch (error) {
      this.failure = error as Error;
      await pauseAfter(3);
      return 0;
    }
  }
}
