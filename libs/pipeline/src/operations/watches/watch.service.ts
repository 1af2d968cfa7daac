import { setTimeout as sleep } from 'node:timers/promises';
import { BadRequestException, ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import type { z } from 'zod';
import { type Delivery, MAX_WATCHES, type Watch, type watchRequestSchema } from '#contracts';
import { ChannelRepository, OutboxRepository, parseQuery, WatchRepository } from '#store';

const TEST_PATIENCE_MS = 25_000;
const TEST_POLL_MS = 250;

@Injectable()
export class WatchService {
  constructor(
    private readonly watches: WatchRepository,
    private readonly channels: ChannelRepository,
    private readonly outbox: OutboxRepository,
  ) {}

  async find(name: string): Promise<Watch> {
    const watch = await this.watches.find(name);
    if (!watch) throw new NotFoundException(`there is no watch named ${name}`);
    return watch;
  }

  async save({ replace, ...request }: z.output<typeof watchRequestSchema>): Promise<Watch> {
    const { name, query } = request;
    parseQuery(query);
    const channels = [...new Set(request.channels)];
    await this.checkOffered(channels);
    const others = (await this.watches.list()).filter((watch) => watch.name !== name);
    if (others.length >= MAX_WATCHES)
      throw new BadRequestException(
        `there are ${MAX_WATCHES} watches, which is the limit: remove one, or join some with OR`,
      );
    const watch = {
      ...request,
      query: query.trim(),
      channels,
      brief: request.brief?.padStart(5, '0') ?? null,
    };
    if (!(await this.watches.save(watch, replace)))
      throw new ConflictException(`there is a watch named ${name} already: take another name, or replace it`);
    return this.find(name);
  }

  /** Only the monitor holds the channels' addresses, so the test goes through the outbox. */
  async test(name: string): Promise<Delivery[]> {
    const { channels } = await this.find(name);
    const offered = await this.channels.offered();
    const ids = await this.outbox.requestTests(
      name,
      channels.filter((channel) => offered.includes(channel)),
    );
    const deadline = Date.now() + TEST_PATIENCE_MS;
    let outcomes = await this.outbox.outcomes(ids);
    while (outcomes.some(({ state }) => state === 'waiting') && Date.now() < deadline) {
      await sleep(TEST_POLL_MS);
      outcomes = await this.outbox.outcomes(ids);
    }
    await this.outbox.discard(ids);

    const health = await this.channels.health();
    return channels.map((channel) => {
      const outcome = outcomes.find((found) => found.channel === channel && found.state !== 'waiting');
      const fault = health.find((found) => found.name === channel)?.error;
      return (
        outcome ?? { channel, state: 'failed', error: `not tried: ${fault ?? 'is the monitor running?'}` }
      );
    });
  }

  private async checkOffered(channels: string[]): Promise<void> {
    const offered = await this.channels.offered();
    const unknown = channels.filter((channel) => !offered.includes(channel));
    if (unknown.length === 0) return;
    throw new BadRequestException(
      `there is no channel named ${unknown.join(' or ')}: the monitor has ${offered.join(', ') || 'none'}. ` +
        'Add one with serve --channel NAME=KIND:URL',
    );
  }
}
