import { Injectable } from '@nestjs/common';
import { Gauge } from 'prom-client';
import type { Channel } from '#contracts';
import { Metrics, within } from '#platform';
import { ChannelRepository } from '#store';

const TIMEOUT_MS = 3000;
const GAUGES = {
  waiting: 'Alerts and briefs that a channel has yet to take',
  failures: 'Failed attempts on a channel since its last good one',
  given_up: 'Messages of the last 7 days that a channel refused for good',
} as const;

/** Read from the database at each scrape, so every app reports them, with the monitor up or down. */
@Injectable()
export class ChannelMetrics {
  private reading?: Promise<Channel[]>;

  constructor(
    private readonly channels: ChannelRepository,
    metrics: Metrics,
  ) {
    for (const field of Object.keys(GAUGES) as (keyof typeof GAUGES)[]) {
      const gauge: Gauge = new Gauge({
        name: `zhaiyao_channel_${field}`,
        help: GAUGES[field],
        labelNames: ['channel'],
        registers: [metrics.registry],
        collect: async () => {
          const health = await this.read();
          gauge.reset();
          for (const channel of health) gauge.set({ channel: channel.name }, channel[field]);
        },
      });
    }
  }

  /** Without the database, the other metrics must still be served. */
  private read(): Promise<Channel[]> {
    return (this.reading ??= within(TIMEOUT_MS, this.channels.health())
      .catch(() => [])
      .finally(() => (this.reading = undefined)));
  }
}
