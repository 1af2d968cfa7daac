import { Inject, Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import { Counter } from 'prom-client';
import { BriefService } from '#pipeline';
import { LOG, Metrics } from '#platform';
import { type Attempt, ChannelRepository, Database, OutboxRepository, type WaitingMessage } from '#store';
import { type Channel, SEND_TIMEOUT_SECONDS } from '../channels/channel.js';
import type { Message } from '../channels/message.js';
import type { SendError } from '../channels/transport.js';

export const LEASE_SECONDS = SEND_TIMEOUT_SECONDS + 5;
const LONGEST_BACK_OFF_SECONDS = 60;

/** Takes one message at a time from the outbox to a channel. It is marked as sent only after the channel has it. */
@Injectable()
export class Sender {
  private readonly attempts: Counter;

  constructor(
    private readonly database: Database,
    private readonly outbox: OutboxRepository,
    private readonly channels: ChannelRepository,
    private readonly briefs: BriefService,
    @Inject(LOG) private readonly log: Logger,
    metrics: Metrics,
  ) {
    this.attempts = new Counter({
      name: 'zhaiyao_channel_attempts_total',
      help: 'Attempts of this process to send a message',
      labelNames: ['channel', 'outcome'],
      registers: [metrics.registry],
    });
  }

  /** Gives whether there may be more to send. */
  async sendNext(channel: Channel): Promise<boolean> {
    if (!(await this.channels.lease(channel.name, LEASE_SECONDS))) return false;
    const waiting = await this.outbox.next(channel.name);
    const message = waiting && (await this.compose(waiting, channel));
    if (!waiting || !message) {
      await this.channels.release(channel.name, 0);
      return waiting !== undefined;
    }

    // Or a power cut could take the message's id, and its alerts would come again under another.
    await this.database.sync();
    const failure = await channel.send(message).catch((error: SendError) => error);
    const { name, intervalSeconds } = channel;
    this.attempts.inc({ channel: name, outcome: failure ? 'failed' : 'sent' });
    if (failure)
      this.log.warn(
        { channel: name, watch: message.watch, id: message.id },
        `a message failed: ${failure.message}`,
      );
    await this.outbox.record(
      message.id,
      failure ? await this.afterFailure(message, waiting.attempts, failure) : { state: 'sent', error: null },
    );
    const pause = Math.max(intervalSeconds, failure?.verdict.pauseSeconds ?? 0);
    await this.channels.release(name, pause, failure?.message ?? null);
    return !failure;
  }

  /** Reads the posts afresh for each attempt. Gives nothing if all of a message's posts have been deleted. */
  private async compose(waiting: WaitingMessage, channel: Channel): Promise<Message | undefined> {
    const { id, watch, language } = waiting;
    if (waiting.type === 'brief') {
      const brief = await this.briefs.build(waiting);
      return channel.fitted({ id, ...brief, watch, type: 'brief' });
    }
    if (waiting.type === 'test') return { id, watch, type: 'test', language, items: [] };
    const whole: Message = { id, watch, type: 'alerts', language, items: await this.outbox.items(id) };
    if (whole.items.length === 0) return void (await this.outbox.discard([id]));
    const fitted = channel.fitted(whole);
    await this.keepFirst(fitted.items.length, whole);
    return fitted;
  }

  private async afterFailure(message: Message, attempts: number, failure: SendError): Promise<Attempt> {
    const { refused, final } = failure.verdict;
    const error = failure.message;
    if (refused && message.type === 'alerts' && message.items.length > 1) {
      // By halves, so that one story which a service will not take costs no other.
      await this.keepFirst(Math.floor(message.items.length / 2), message);
      return { state: 'waiting', error };
    }
    if (refused || final || message.type === 'test') return { state: 'failed', error };
    return { state: 'waiting', error, retrySeconds: Math.min(2 ** attempts, LONGEST_BACK_OFF_SECONDS) };
  }

  private async keepFirst(count: number, { id, items }: Message): Promise<void> {
    const rest = items.slice(count).map(({ story_id: storyId }) => storyId);
    if (rest.length > 0) await this.outbox.postpone(id, rest);
  }
}
