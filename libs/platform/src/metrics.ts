import { Injectable } from '@nestjs/common';
import { collectDefaultMetrics, Counter, exponentialBuckets, Gauge, Histogram, Registry } from 'prom-client';
import type { Stage } from '#contracts';
import type { BatchReport } from '#workers';

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800];

@Injectable()
export class Metrics {
  readonly registry = new Registry();

  readonly accepted = this.counter('posts_accepted_total', 'Posts that this process acknowledged');
  readonly rejected = this.counter('posts_rejected_total', 'Posts that this process refused as invalid');
  readonly stored = this.counter('summaries_stored_total', 'Rows that this process added', ['lane']);
  readonly deadLetters = this.counter('dead_letters_total', 'Messages that this process gave up on', [
    'stage',
  ]);
  readonly lag = this.gauge('lag_messages', 'Messages that wait for a stage, in all processes', [
    'stage',
    'lane',
  ]);
  readonly lost = this.gauge('lost_messages', 'Messages that Kafka deleted unread, ever', []);
  readonly busFaults = this.gauge('bus_faults', 'Faults of topics, or a restore to mend: see /v1/status', []);
  readonly monitorLag = this.gauge('monitor_lag_rows', 'Stored changes that the monitor has not seen', []);
  readonly ready = this.gauge('ready', '1 while /readyz answers 200', []);
  readonly stalled = this.gauge(
    'stage_stalled',
    '1 while a stage makes no progress, or a batch of it fails',
    ['stage'],
  );
  readonly replacedWorkers = this.counter(
    'workers_replaced_total',
    'Workers that died, stopped, were late or broke',
    ['stage', 'reason'],
  );
  readonly model = this.gauge('model_info', 'The model that this process runs, and where', [
    'stage',
    'model',
    'engine',
    'device',
  ]);
  readonly stageSeconds = this.histogram('stage_seconds', 'Time to handle a batch of messages', ['stage']);
  readonly endToEnd = this.histogram('end_to_end_seconds', 'Time from the posts topic to the stored row', [
    'lane',
  ]);

  private readonly queueSeconds = this.histogram('queue_seconds', 'Time that a post waits for a worker', [
    'stage',
    'lane',
  ]);
  private readonly inferenceSeconds = this.histogram(
    'inference_seconds',
    'Time that a worker takes for a batch',
    ['stage', 'device'],
  );
  private readonly batchSize = this.histogram(
    'batch_size',
    'Posts in a batch of a worker',
    ['stage'],
    exponentialBuckets(1, 2, 10),
  );

  constructor() {
    // The default of 10 ms would keep an idle process awake.
    collectDefaultMetrics({ register: this.registry, eventLoopMonitoringPrecision: 200 });
  }

  recordBatch(stage: Stage, { device, replay, posts, queueSeconds, inferenceSeconds }: BatchReport): void {
    this.batchSize.observe({ stage }, posts);
    this.inferenceSeconds.observe({ stage, device }, inferenceSeconds);
    const queue = this.queueSeconds.labels({ stage, lane: replay ? 'replay' : 'live' });
    for (const seconds of queueSeconds) queue.observe(seconds);
  }

  private counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `zhaiyao_${name}`, help, labelNames, registers: [this.registry] });
  }

  private gauge(name: string, help: string, labelNames: string[]): Gauge {
    return new Gauge({ name: `zhaiyao_${name}`, help, labelNames, registers: [this.registry] });
  }

  private histogram(name: string, help: string, labelNames: string[], buckets = SECONDS): Histogram {
    return new Histogram({ name: `zhaiyao_${name}`, help, labelNames, buckets, registers: [this.registry] });
  }
}
