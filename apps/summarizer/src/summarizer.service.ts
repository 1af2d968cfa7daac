import { Inject, Injectable } from '@nestjs/common';
import type { Logger } from 'pino';
import { keyOf, type KeywordsMessage, type Lane } from '#contracts';
import { segmenterMismatch, selectorUsed, type SummarizerPool } from '#summarize';
import { ModelUnavailableError, PostInferenceError } from '#workers';
import { LOG, Metrics } from '#platform';
import { ReplayRepository, type SummarizedPost, SummaryRepository } from '#store';

export const SUMMARIZER_POOL = Symbol('SummarizerPool');

const FEW_POSTS = 8;

type Row = SummarizedPost & { acceptedAt: number };

@Injectable()
export class SummarizerService {
  private readonly checkedSegmenters = new Set<string>();
  /** Replays whose model could not be loaded here. */
  private readonly failedReplays = new Set<number>();

  constructor(
    @Inject(LOG) private readonly log: Logger,
    @Inject(SUMMARIZER_POOL) private readonly pool: SummarizerPool,
    private readonly metrics: Metrics,
    private readonly summaries: SummaryRepository,
    private readonly replays: ReplayRepository,
  ) {}

  async needingWork(messages: KeywordsMessage[]): Promise<KeywordsMessage[]> {
    return this.notYetStored(await this.notOfFailedReplays(messages));
  }

  /** The rest of a failed replay would only fail again. When it is resumed, it sends all its posts anew. */
  private async notOfFailedReplays(messages: KeywordsMessage[]): Promise<KeywordsMessage[]> {
    const failed = new Set<number | undefined>();
    for (const id of this.failedReplays) {
      if (!messages.some(({ replay }) => replay?.id === id)) continue;
      const state = (await this.replays.find(id))?.state;
      if (state === 'failed' || state === 'cancelled') failed.add(id);
      else this.failedReplays.delete(id);
    }
    return messages.filter(({ replay }) => replay?.retried || !failed.has(replay?.id));
  }

  /** A post that is sent, delivered or replayed a second time needs no second inference. */
  private async notYetStored(messages: KeywordsMessage[]): Promise<KeywordsMessage[]> {
    // A few live posts are nearly always new, and would only wait for the answer.
    if (messages.length <= (messages.some(({ replay }) => replay) ? 1 : FEW_POSTS)) return messages;
    const { model } = this.pool;
    const versions = messages.map(({ replay, selected }) => {
      const named = replay?.model?.version ?? model.version;
      return named === model.version ? model.versions[selectorUsed(model, selected)] : named;
    });
    const stored = await this.summaries.areStored(
      messages.map(({ post }) => post),
      versions,
    );
    const replayed = messages.flatMap(({ post, replay }, index) =>
      replay && stored[index] ? [{ post, replay, modelVersion: versions[index] }] : [],
    );
    // A replay goes back to the rows that its model made before.
    if (replayed.length > 0) await this.summaries.store(replayed);
    return messages.filter((_, index) => !stored[index]);
  }

  /** Gives undefined for a post of a replay whose model is missing: that fails the replay, and is no fault of the post. */
  async summarize(message: KeywordsMessage, lane: Lane): Promise<Row | undefined> {
    const { post, selected, replay, accepted_at: acceptedAt } = message;
    const model = replay?.model ?? undefined;
    if (!model) this.checkSegmenters(selected.segmenters);
    try {
      const summary = await this.pool.summarize({ ...selected, post }, { model, replay: lane === 'replay' });
      return { post, prepared: selected, summary, replay, acceptedAt };
    } catch (error) {
      if (!(error instanceof ModelUnavailableError && replay && model)) throw error;
      // What the folder holds instead is for the log, and not for whoever named it.
      const cause = `a summarizer cannot use the model ${model.version}, as ${model.folder} is missing, changed or broken (its log says which)`;
      if (replay.retried) {
        this.log.error({ post: keyOf(post), reason: error.message }, 'a retried post has no model');
        throw new PostInferenceError(`${cause}: restore the folder and retry`);
      }
      const reason = `${cause}: restore the folder and resume the replay, or start a new one`;
      if (await this.replays.fail(replay.id, reason)) {
        this.log.error({ replay: replay.id, post: keyOf(post), reason: error.message }, 'a replay failed');
      }
      this.failedReplays.add(replay.id);
      return undefined;
    }
  }

  async store(rows: Row[], lane: Lane): Promise<number> {
    const added = await this.summaries.store(rows);
    this.metrics.stored.inc({ lane }, added);
    const latency = this.metrics.endToEnd.labels({ lane });
    for (const { acceptedAt } of rows) latency.observe((Date.now() - acceptedAt) / 1000);
    return added;
  }

  private checkSegmenters(used: string[]): void {
    if (this.checkedSegmenters.has(used.join())) return;
    this.checkedSegmenters.add(used.join());
    const warning = segmenterMismatch(this.pool.model.segmenters, used);
    if (warning) this.log.warn(warning);
  }
}
