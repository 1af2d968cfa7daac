import { Inject, Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import { keyOf, type KeywordsMessage, type Lane } from '#contracts';
import { segmenterMismatch, selectorUsed, type SummarizerPool } from '#summarize';
import { ModelUnavailableError } from '#workers';
import { LOG, Metrics } from '#platform';
import { ReplayRepository, type SummarizedPost, SummaryRepository } from '#store';

export const SUMMARIZER_POOL = Symbol('SummarizerPool');

type Row = SummarizedPost & { acceptedAt: number };

@Injectable()
export class SummarizerService {
  private readonly checkedSegmenters = new Set<string>();

  constructor(
    @Inject(LOG) private readonly log: Logger,
    @Inject(SUMMARIZER_POOL) private readonly pool: SummarizerPool,
    private readonly metrics: Metrics,
    private readonly summaries: SummaryRepository,
    private readonly replays: ReplayRepository,
  ) {}

  /** A post that is sent, delivered or replayed a second time needs no second inference. */
  async notYetStored(messages: KeywordsMessage[]): Promise<KeywordsMessage[]> {
    // A lone post is nearly always new, and would only wait for the answer.
    if (messages.length <= 1) return messages;
    const { model } = this.pool;
    return this.summaries.withoutSummary(messages, ({ replay, selected }) => {
      const named = replay?.model?.version ?? model.version;
      return named === model.version ? model.versions[selectorUsed(model, selected)] : named;
    });
  }

  /** Gives undefined for a post of a replay whose model is missing: that fails the replay, and is no fault of the post. */
  async summarize(message: KeywordsMessage, lane: Lane): Promise<Row | undefined> {
    const { post, selected, replay, accepted_at: acceptedAt } = message;
    const model = replay?.model ?? undefined;
    if (!model) this.checkSegmenters(selected.segmenters);
    try {
      const summary = await this.pool.summarize({ ...selected, post }, { model, replay: lane === 'replay' });
      return { post, prepared: selected, summary, acceptedAt };
    } catch (error) {
      if (!(error instanceof ModelUnavailableError && replay && model)) throw error;
      // What the folder holds instead is for the log, and not for whoever named it.
      const reason = `a summarizer cannot load the model ${model.version} from ${model.folder}: its log says why`;
      if (await this.replays.fail(replay.id, reason)) {
        this.log.error({ replay: replay.id, post: keyOf(post), reason: error.message }, 'a replay failed');
      }
      return undefined;
    }
  }

  async store(rows: Row[], lane: Lane): Promise<void> {
    this.metrics.stored.inc({ lane }, await this.summaries.store(rows));
    const latency = this.metrics.endToEnd.labels({ lane });
    for (const { acceptedAt } of rows) latency.observe((Date.now() - acceptedAt) / 1000);
  }

  private checkSegmenters(used: string[]): void {
    if (this.checkedSegmenters.has(used.join())) return;
    this.checkedSegmenters.add(used.join());
    const warning = segmenterMismatch(this.pool.model.segmenters, used);
    if (warning) this.log.warn(warning);
  }
}
